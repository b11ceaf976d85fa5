"""The steps for large inputs, in C and in HiveQL, against plain Python."""

import random
from collections import Counter, defaultdict
from datetime import date, timedelta

import pytest

ENGINES = ["", "engine=hiveql"]


def run_note(skep, columns, rows, step, queries, *options, then=""):
    """Runs the step over the table t, and returns the rows of each query and the remarks."""
    cells = (["\\N" if cell is None else str(cell) for cell in row] for row in rows)
    skep.write("t.txt", "".join("\1".join(row) + "\n" for row in cells))
    skep.sql(f"create table t ({columns}); load data local inpath 't.txt' into table t")
    exports = "".join(f"```sql id=q{i} export\n{sql}\n```\n" for i, sql in enumerate(queries))
    skep.write("n.md", f"```{step}\nselect * from t\n```\n{then}{exports}")
    done = skep.run("note", "run", "n.md", "--export", "out", *options)
    files = (skep.folder / f"out/q{i}.csv" for i in range(len(queries)))
    return [Counter(file.read_text().splitlines()[1:]) for file in files], done.stderr


def lines(rows):
    return Counter(",".join("" if cell is None else str(cell) for cell in row) for row in rows)


def check_encoding(skep, rows, setting, *options):
    (decoded, values, numbers), remarks = run_note(
        skep,
        "a string, n bigint, b string, other string",
        rows,
        f"encode into=e columns=a,b {setting}",
        [
            "select x.value, e.n, y.value, e.other from e"
            " left join e_dictionary x on x.number = e.a"
            " left join e_dictionary y on y.number = e.b",
            "select column_name, value, row_count from e_dictionary",
            "select number from e_dictionary",
        ],
        *options,
    )
    counts = Counter(cell for a, _, b, _ in rows for cell in (("a", a), ("b", b)) if cell[1])
    assert decoded == lines(rows)
    assert values == lines((*cell, count) for cell, count in counts.items())
    assert numbers == lines([n + 1] for n in range(len(counts)))
    return remarks


def random_texts(count, distinct, width):
    dice = random.Random(count)

    def text(nulls):
        number = dice.randrange(distinct)
        return None if dice.random() < nulls else f"v{number:0{width if number % 3 else 1}}"

    return [
        (text(0.01), n, text(n // 3000 % 3 / 2), text(0.5) and "x" * (n % 20 + 1))
        for n in range(count)
    ]


@pytest.mark.parametrize("setting", ENGINES)
@pytest.mark.parametrize("count", [0, 1, 65, 20_000])
def test_encoding_loses_nothing(skep, setting, count):
    assert "spill" not in check_encoding(skep, random_texts(count, 9000, 14), setting)


@pytest.mark.parametrize("setting", ENGINES)
def test_only_the_counted_columns_have_row_counts(skep, setting):
    step = f"encode columns=a,b counted=b {setting}"
    query = "select value, row_count from encoded_dictionary"
    found, _ = run_note(skep, "a string, b string", ["xy", "xy", "xz"], step, [query])
    assert found == [lines([("x", 0), ("y", 2), ("z", 1)])]


@pytest.mark.parametrize("stem", ["", "C-", "12", "customer-1x", "é"])
def test_ids_that_are_a_stem_and_a_count_stay_apart_from_their_like(skep, stem):
    dice = random.Random(stem)
    digits = min(7, 12 - len(stem.encode()))
    odd = ["7", "07", "007", "0", "00", "9" * 7, "1" + "0" * 7, "9" * 8, "7 ", " 7", "7:", "/", "x"]

    def text():
        usual = stem + f"{dice.randrange(10 ** min(digits, 4)):0{digits if stem == '12' else 1}}"
        rare = dice.choice([stem, "", stem[:-1], "D-"]) + dice.choice(odd)
        return maybe(dice, usual if dice.random() < 0.8 else rare)

    check_encoding(skep, [(text(), n, text(), None) for n in range(20_000)], "")


def test_values_that_do_not_fit_in_memory_are_encoded_alike(skep):
    rows = random_texts(400_000, 10**6, 40)
    assert "spill from memory" in check_encoding(skep, rows, "", "--memory", "100MB")


@pytest.mark.parametrize("setting", ENGINES)
@pytest.mark.parametrize(
    ("count", "reach"), [(0, 1), (70, 1), (5000, 2**31 - 1), (5000, 2**24), (100_000, 40)]
)
def test_a_timeline_sums_and_ties_each_step_to_its_neighbours(skep, setting, count, reach):
    dice = random.Random(count)

    rows = [
        (
            maybe(dice, int(dice.random() ** 4 * count / 9) - 3),
            maybe(dice, dice.randrange(2)),
            maybe(dice, dice.randint(-reach, reach)),
            maybe(dice, dice.choice((1, 1, 1, 255, 256, -1, 2**31 - 1))),
        )
        for _ in range(count)
    ]
    sums = defaultdict(Counter)
    for *key, step, amount in rows:
        if step is not None:
            sums[tuple(key)][step] += amount or 0
    expected = []
    for key, amounts in sums.items():
        steps = [None, *sorted(amounts), None]
        for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
            expected.append((*key, step, amounts[step], steps[1], before, after))
    query = "select a, b, day, n, first_day, previous_day, next_day from timeline"
    (found,), _ = run_note(
        skep, "a int, b int, day int, n int", rows, f"timeline {setting}", [query]
    )
    assert found == lines(expected)


@pytest.mark.parametrize("setting", ENGINES)
@pytest.mark.parametrize("far", [9000, -5, 2**31 - 1, 4])
def test_a_lookup_is_a_left_join(skep, setting, far):
    """Numbers that repeat or lie far apart cannot be looked up in an array."""
    ids = [(n, "id" * (n % 15) + str(n), n % 7 or None) for n in [*range(0, 5000, 2), far]]
    skep.write("ids.txt", "".join(f"{n}\1{text}\1{size or ''}\n" for n, text, size in ids))
    skep.sql(
        "create table ids (a int, id string, size bigint);"
        " load data local inpath 'ids.txt' into table ids"
    )
    keys = [*range(-9, 5000), 9000, 2**31 - 1, 10**9, None]
    found, _ = run_note(
        skep,
        "a int, n int",
        [(key, 3) for key in keys],
        "rollup by=a",
        ["select * from looked_up", "select size, n from looked_up"],
        then=f"```lookup from=rolled_up {setting}\nselect * from ids\n```\n",
    )
    matches = defaultdict(list)
    for key, *rest in ids:
        matches[key].append(rest)
    expected = [(key, 3, *rest) for key in keys for rest in matches[key] or [(None, None)]]
    assert found == [lines(expected), lines((size, n) for _, n, _, size in expected)]


@pytest.mark.parametrize("repeated", [[], [4]])
@pytest.mark.parametrize(
    ("kind", "write"),
    [("string", lambda n: f"{n:0{n % 40}}"), ("date", lambda n: date(1965, 1, 1) + timedelta(n))],
)
def test_a_lookup_finds_text_and_dates(skep, kind, write, repeated):
    sizes = [(write(n), n) for n in [*range(0, 5000, 2), *repeated]]
    skep.write("ids.txt", "".join(f"{key}\1{n}\n" for key, n in sizes) + "\\N\x017\n")
    skep.sql(
        f"create table ids (k {kind}, size int); load data local inpath 'ids.txt' into table ids"
    )
    keys = [*map(write, range(6000)), None]
    found, _ = run_note(
        skep,
        f"k {kind}, a string",
        [(key, "a") for key in keys],
        "encode columns=a",
        ["select k, size from looked_up"],
        then="```lookup from=encoded\nselect * from ids\n```\n",
    )
    known = dict(sizes)
    assert found == [lines(sizes + [(key, None) for key in keys if key not in known])]


def maybe(dice, value):
    return None if dice.random() < 0.05 else value


@pytest.mark.parametrize(
    ("setting", "count", "spread"),
    [("engine=hiveql", 5000, 9), ("", 0, 1), ("", 5000, 9), ("", 400_000, 10**5)],
)
def test_a_rollup_is_a_group_by(skep, setting, count, spread):
    dice = random.Random(count)
    rows = [
        [maybe(dice, dice.randint(-reach, reach)) for reach in (spread, 2, 1, 10**12, 99, 10**9)]
        for _ in range(count)
    ]
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[:3])].append(row[3:])
    expected = []
    for key, values in groups.items():
        n, low, high = (
            [v for v in column if v is not None] for column in zip(*values, strict=True)
        )
        expected.append((*key, sum(n), min(low, default=None), max(high, default=None)))
    columns = "a int, b tinyint, c smallint, n bigint, low smallint, high int"
    step = f"rollup by=a,b,c min=low max=high {setting}"
    assert run_note(skep, columns, rows, step, ["select * from rolled_up"])[0] == [lines(expected)]


KEYS_BY_PLACE = {
    "the same for long stretches": lambda n: (n // 5000, 7, None, -1),
    "spreading both ways": lambda n: (n // 40 * (-1) ** n, n % 3 or None, 0, n % 2),
    "at the ends of the range": lambda n: (2**31 - 1 - n % 9, n // 9000 - 2**31 + 1, 1, 1),
    "close and later far apart": lambda n: (n % 50, 0, 0, n // 150_000 * 10**9),
    "each a few times in a row": lambda n: (n // 3 * 7919, None, 1, 2),
    "nearly all different": lambda n: (n % 290_000 * 7001, 3, 3, 3),
}


@pytest.mark.parametrize("memory", ["10GB", "64MB"])
@pytest.mark.parametrize("keys", KEYS_BY_PLACE)
def test_a_rollup_follows_its_keys_as_they_come(skep, keys, memory):
    rows = [(*KEYS_BY_PLACE[keys](n), n if n > 9000 else None, n) for n in range(300_000)]
    sums, least = Counter(), {}
    for *key, amount, place in rows:
        sums[tuple(key)] += amount or 0
        least.setdefault(tuple(key), place)
    columns = "a int, b int, c tinyint, d int, n bigint, place int"
    step, query = "rollup by=a,b,c,d min=place", "select * from rolled_up"
    found, _ = run_note(skep, columns, rows, step, [query], "--memory", memory)
    assert found == [lines((*key, sums[key], least[key]) for key in least)]


@pytest.mark.parametrize(
    ("setting", "count", "ids"),
    [
        ("engine=hiveql", 5000, 999),
        ("", 0, 1),
        ("", 5000, 3),
        ("", 150_000, 60_000),
        ("", 90_000, 10**9),
    ],
)
def test_subgroups_are_numbered_and_summed(skep, setting, count, ids):
    dice = random.Random(count)
    rows, number = [], 0
    for place in dice.sample(range(count), count):
        number = dice.randrange(ids) if dice.random() < 0.4 else number
        keys = (maybe(dice, dice.randrange(-1, 1)) for _ in range(2))
        name = f"{number:0{number % 30}}"
        rows.append((maybe(dice, name), *keys, place, maybe(dice, dice.randint(-9, 2**33))))
    groups = defaultdict(lambda: defaultdict(list))
    for row in rows:
        groups[row[0] or row[3]][tuple(-9 if key is None else key for key in row[1:3])].append(row)
    expected = []
    for group in groups.values():
        for number, key in enumerate(sorted(group), 1):
            first, total = min(row[3] for row in group[key]), sum(row[4] or 0 for row in group[key])
            expected += [
                (*row, number, len(group), str(row[3] == first).lower(), total - (row[4] or 0))
                for row in group[key]
            ]
    columns = "id string, a int, b tinyint, place int, n bigint"
    step = f"subgroups id=id by=a,b order=place sum=n {setting}"
    assert run_note(skep, columns, rows, step, ["select * from subgroups"])[0] == [lines(expected)]

    skep.sql("drop table t")
    sizes = "select id, count(*), sum(n) from subgroups where serial > 0 group by serial, id"
    serials = "select count(distinct serial), count(serial) - count(id) from subgroups"
    named = [same for group in groups.values() for same in group.values() if same[0][0]]
    sums = ([row[4] for row in same if row[4] is not None] for same in named)
    assert run_note(skep, columns, rows, f"{step} number=serial", [sizes, serials])[0] == [
        lines((g[0][0], len(g), sum(n) if n else None) for g, n in zip(named, sums, strict=True)),
        lines([(len(named), 0)]),
    ]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("encode\nselect 'a' as a", "needs columns="),
        ("encode columns=a\nselect 1 as a", "a is int, and must be text"),
        ("rollup by=b\nselect 1 as a, 2 as b", "with its first column"),
        ("rollup by=a\nselect 1 as a, 0.5D as b", "b is double, and must be an integer"),
        ("subgroups id=a\nselect 'a' as a", "needs one column each"),
        ("lookup\nselect 1 as a", "needs from="),
        ("timeline\nselect 'a', 1, 1", "all of type int"),
        ("encode columns=a\nselect 'a' as a, array(1) as b", "cannot take the array<int> column b"),
        ("timeline\nselect 1, 1", "one or two keys"),
    ],
)
def test_a_query_that_does_not_suit_its_step_is_named(skep, block, message):
    skep.write("n.md", f"```{block}\n```\n")
    found = skep.fails("note", "run", "n.md")
    assert "n.md:2" in found
    assert message in found


def dropping(skep, query, setting=""):
    """A note whose second step drops the table of the first, which is several slabs large."""
    rows = "select concat('order ', n div 2, repeat('x', 40)) as id, 'k' as k, n from"
    numbers = "(select posexplode(split(space(299999), ' ')) as (n, blank)) v"
    blocks = [
        f"encode into=e columns=k\n{rows} {numbers}",
        f"subgroups into=s id=id by=k order=n sum=n drops=e {setting}\n{query}",
        "sql id=q export\nselect count(distinct id), sum(others_n), sum(int(is_first)) from s",
        "sql id=left export\nshow tables 'e'",
    ]
    return skep.write("n.md", "".join(f"```{block}\n```\n" for block in blocks))


@pytest.mark.parametrize("setting", ENGINES)
def test_a_step_drops_a_table_once_it_has_read_all_of_it(skep, setting):
    skep.run("note", "run", dropping(skep, "select * from e", setting), "--export", "out")
    figures, tables = ((skep.folder / f"out/{name}.csv").read_text() for name in ("q", "left"))
    assert figures.splitlines()[1:] == [f"150000,{sum(range(300000))},150000"]
    assert tables.splitlines()[1:] == []


def test_a_table_that_a_step_drops_cannot_be_read_twice(skep):
    note = dropping(skep, "select * from e where n < 9 union all select * from e")
    assert "more than once" in skep.fails("note", "run", note)


@pytest.mark.parametrize("amount", ["9000000000000000000L", "cast(9e15 as decimal(18, 2))"])
def test_a_sum_that_is_too_large_is_an_error(skep, amount):
    skep.write(
        "n.md",
        f"```rollup by=a\nselect a, {amount} as n from (select explode(array(1, 1)) as a) t\n```\n",
    )
    assert "too large" in skep.fails("note", "run", "n.md")


def test_the_greatest_bigint_is_not_taken_for_no_least_value(skep):
    skep.write("n.md", "```rollup by=a min=n\nselect 1 as a, 9223372036854775807 as n\n```\n")
    assert "too large for min=" in skep.fails("note", "run", "n.md")
