"""Folding constants and dropping fields changes no answer, on random stacks of views."""

import random
import sqlite3

import pytest

SETUP = """create table t (a int, b int, c int);
    insert into t values (1, 2, null), (2, null, 0), (3, 1, 1), (null, 3, 2), (2, 2, 2);
    create temporary table nothing_yet (a int, b int, c int);"""
COLUMNS = ["a", "b", "c"]
LIKES = ["like", "not like"]


def condition(rng, columns, depth):
    def part():
        return condition(rng, columns, depth - 1)

    def operand():
        return number(rng, columns, depth - 1)

    forms = [lambda: rng.choice(["true", "false", "'x' = 'y'", "'x' <> 'y'"])]
    if depth > 0:
        forms += [
            lambda: f"({part()} {rng.choice(['and', 'or'])} {part()} and {part()})",
            lambda: f"(not {part()})",
            lambda: f"({operand()} is {rng.choice(['', 'not '])}null)",
            lambda: f"({operand()} {rng.choice(['=', '<>', '<', '>='])} {operand()})",
        ]
    return rng.choice(forms)()


def number(rng, columns, depth):
    def test():
        return condition(rng, columns, depth - 1)

    def part():
        return number(rng, columns, depth - 1)

    forms = [lambda: rng.choice(columns)] * 3 + [
        lambda: rng.choice(["1", "2", "cast(null as int)"])
    ]
    if depth > 0:
        forms += [
            lambda: (
                f"case when {test()} then {part()} when {test()} then {part()} else {part()} end"
            ),
            lambda: f"case when {test()} then {part()} end",
            lambda: f"case '{rng.choice('xyz')}' when 'x' then {part()} when 'y' then {part()} end",
            lambda: f"coalesce({part()}, {part()}, {part()})",
            lambda: f"({part()} + {part()})",
        ]
    return rng.choice(forms)()


def query(rng, views):
    def items(columns):
        return ", ".join(f"{number(rng, columns, 2)} as {name}" for name in COLUMNS)

    one, other = rng.choice(views[-2:]), rng.choice([*views, "nothing_yet"])
    if rng.random() < 0.1:
        one, other = other, one
    both = [f"{side}.{name}" for side in "lr" for name in COLUMNS]
    join = rng.choice(["join", "left join", "right join", "full join"])
    key = rng.choice(COLUMNS)
    return rng.choice([
        f"select {items(COLUMNS)} from {one}",
        f"select {items(COLUMNS)} from {one} where a > 0 or {condition(rng, COLUMNS, 2)}",
        f"select distinct {items(COLUMNS)} from {one}",
        f"select distinct {items(both)} from {one} l {join} {other} r on l.a = r.{key}",
        f"select r.a, r.b, l.c from {one} l {join} {other} r on l.b = r.{key} and l.a < r.a",
        f"select {key} as a, count(b) as b, max({number(rng, COLUMNS, 1)}) as c "
        f"from {one} group by {one}.{key}",
        f"select count(*) as a, count(r.b) as b, max(l.c) as c "
        f"from {one} l {join} {other} r on l.a = r.a",
        f"select l.a, coalesce(m.b, r.b) as b, l.c from {one} l {join} {other} m on l.a = m.a "
        f"left join {rng.choice(views)} r on r.a = coalesce(m.b, l.b) and r.b = l.c",
        f"select a, b, c from {one} l "
        f"where not exists (select 1 from {rng.choice(['t', 'nothing_yet'])} r where r.a = l.a)",
        f"select a, dense_rank() over (partition by c order by b) as b, c from {one}",
        f"select {items(COLUMNS)} from {one} union all select c, a, b from {other}",
        f"with w as (select {items(COLUMNS)} from {one}) "
        f"select l.a, r.b, r.c from w l {join} w r on l.a = r.b and l.c < r.c",
        f"select a, b, (select count(*) from t r where r.a = l.{key}) as c from {one} l",
    ])  # fmt: skip


def stacks_of_views(seed, setup, table):
    """Returns the statements that make them, the queries, and the rows that SQLite gives those."""
    rng = random.Random(seed)
    script, queries, expected = "", [], []
    with sqlite3.connect(":memory:") as twin:
        twin.executescript(setup)
        for stack in range(5):
            views = [table]
            for level in range(4):
                name, body = f"v{stack}{level}", query(rng, views)
                twin.execute(f"create temporary view {name} as {body}")
                script += f"create temporary view {name} as {body};"
                views.append(name)
                queries.append(f"select '{name}', {rng.choice(['a', 'b, c', '*'])} from {name}")
                expected += twin.execute(queries[-1])
    return script, queries, expected


@pytest.mark.parametrize("seed", range(20))
def test_views_on_views_give_the_rows_that_sqlite_does(skep, seed):
    script, queries, expected = stacks_of_views(seed, SETUP, "t")
    assert sorted(skep.rows(SETUP + script + ";".join(queries))) == sorted(
        ["NULL" if v is None else str(v) for v in row] for row in expected
    )


@pytest.mark.parametrize("seed", range(20))
def test_views_on_a_table_that_is_known_to_have_no_nulls(skep, seed):
    rows = "select coalesce(a, 5) as a, coalesce(b, 4) as b, c from t"
    script, queries, expected = stacks_of_views(seed, f"{SETUP} create table f as {rows}", "f")
    blocks = [f"sql show=none\n{SETUP}", f"rollup into=f by=a,b,c\n{rows}", f"sql\n{script}"]
    blocks += [f"sql id=q{i} export\n{each}" for i, each in enumerate(queries)]
    skep.write("n.md", "".join(f"```{block}\n```\n" for block in blocks))
    skep.run("note", "run", "n.md", "--export", "out")
    files = (skep.folder / "out").glob("q*.csv")
    assert sorted(line for file in files for line in file.read_text().splitlines()[1:]) == sorted(
        ",".join("" if v is None else str(v) for v in row) for row in expected
    )


def test_a_steps_column_with_no_nulls_is_not_asked_for_them(skep):
    step = "```rollup into=f by=a\nselect 1 as a, 2 as b\n```\n"
    explain = "```sql id=plan\nexplain select coalesce(a, 77) from f where b is not null\n```\n"
    plan = str(skep.json("note", "run", skep.write("n.md", step + explain))["results"]["plan"])
    assert "DuckDB SQL" in plan
    assert not any(word in plan for word in ("coalesce", "IS NOT NULL"))


@pytest.mark.parametrize(
    "texts",
    [["a1", "a2"], ["a1", None], ["a+1", "a+2", "a"], ["a", "b@"], ["a" * 20, "a" * 20 + "@x"]],
)
def test_a_search_for_a_sign_in_a_steps_column(skep, texts):
    values = ", ".join("null" if text is None else f"'{text}'" for text in texts)
    rows = f"select 'k' as k, t from (select explode(array({values})) t) v"
    step = f"```encode into=f columns=k\n{rows}\n```\n"
    counts = ", ".join(
        f"count(if(t {test} '%{sign}%', 1, null))" for sign in "+@a" for test in LIKES
    )
    skep.write("n.md", f"{step}```sql id=q export\nselect {counts} from f\n```\n")
    skep.run("note", "run", "n.md", "--export", "out")
    assert (skep.folder / "out/q.csv").read_text().splitlines()[1].split(",") == [
        str(sum((sign in text) == wanted for text in texts if text is not None))
        for sign in "+@a"
        for wanted in (True, False)
    ]


def test_constants_and_unread_columns_leave_no_sql(skep):
    script = f"""{SETUP} create temporary view v as
        select a, md5(cast(b as string)) as unread, cast(null as int) as off, 'none' as form from t;
        create temporary view w as select *, if(form = 'none', coalesce(off, a), c * 7) as net
        from (select *, 1 as c from v) x;
        explain select net from w"""
    sql = skep.sql(script).split("DuckDB plan:")[0]
    assert not any(word in sql for word in ("md5", "CASE", "coalesce", "none"))


def test_a_table_with_no_rows_leaves_no_join_and_no_branch(skep):
    script = f"""{SETUP} explain select max(x) from (select coalesce(n.b, t.b) x from t
        left join nothing_yet n on n.a = t.a where n.c is null
        union all select a from nothing_yet) u"""
    sql = skep.sql(script).split("DuckDB plan:")[0]
    assert not any(word in sql for word in ("JOIN", "UNION", "coalesce"))
