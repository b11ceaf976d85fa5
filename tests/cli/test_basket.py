"""skep basket, and the step itemsets."""

import csv
import json
import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import basket_twin as twins
import pytest
from pytest import approx


def write_baskets(skep, baskets):
    lines = [
        f"{order},{product}\n" for order, basket in enumerate(baskets, 1) for product in basket
    ]
    random.Random(0).shuffle(lines)
    return skep.write("orders.csv", "order_id,product\n" + "".join(lines))


def stored(skep):
    """Each set's orders and support, and each rule's with its confidence and lift."""
    rows = skep.rows("select * from basket.itemsets; select * from basket.rules")
    sets = {tuple(json.loads(r[0])): (int(r[1]), float(r[2])) for r in rows if len(r) == 3}
    rules = {
        (tuple(json.loads(r[0])), r[1]): (int(r[2]), *map(float, r[3:])) for r in rows if len(r) > 3
    }
    assert len(sets) + len(rules) == len(rows)
    return sets, rules


@pytest.mark.parametrize(
    ("support", "confidence", "sizes", "rule_count"),
    [
        ("0.01", "0.5", [88, 213, 32], 15),
        ("0.5%", "25%", [120, 605, 264, 12], 662),
        ("1e-3", "0.8", [157, 2981, 6831, 3137, 376, 10], 410),
    ],
)
def test_groceries(skep, shared, support, confidence, sizes, rule_count):
    folder = shared / "data/basket"
    skep.run(
        "basket", folder / "groceries.csv", "--min-support", support, "--min-confidence", confidence
    )
    sets, rules = stored(skep)
    assert Counter(map(len, sets)) == dict(enumerate(sizes, 1))
    assert len(rules) == rule_count
    assert (sets["whole milk",][0], sets["other vegetables",][0]) == (2513, 1903)
    if rule_count == 15:
        with (folder / "groceries.rules.csv").open() as file:
            for row in csv.DictReader(file):
                given, item = (side.strip("{}") for side in row["rules"].split(" => "))
                figures = [float(row[name]) for name in ("count", "support", "confidence", "lift")]
                assert rules[tuple(sorted(given.split(","))), item] == approx(figures, abs=1e-7)


def test_groceries_by_default(skep, shared):
    results = skep.json("basket", shared / "data/basket/groceries.csv")["results"]
    _, rules = stored(skep)
    for given, item, *figures in [
        ("other vegetables", "whole milk", 736, 0.074835, 0.386758, 1.513634),
        ("mayonnaise", "mustard", 14, 0.001423, 0.155556, 12.96516),
        ("canned beer", "whole milk", 87, 0.008846, 0.113874, 0.445664),
    ]:
        assert rules[(given,), item] == approx(figures, abs=1e-5)
    leading = [(row["bought"], row["item"]) for row in results["leading_rules"]["rows"]]
    assert len({frozenset(rule) for rule in leading}) == 10
    assert ("root vegetables", "other vegetables") in leading


def test_against_the_twin(skep):
    generator, cases, blocks = random.Random(1), [], []
    for case in range(12):
        products, density = generator.randrange(3, 12), generator.uniform(0.1, 0.7)
        baskets = [{p for p in range(products) if generator.random() < density} for _ in range(200)]
        baskets = [basket | {1} if {0, 2} <= basket else basket for basket in baskets if basket]
        support, confidence = (
            generator.choice(["0", "0.05", "0.1"]),
            generator.choice(["0", "0.3", "0.6"]),
        )
        cases.append((baskets, support, confidence))
        blocks.append(
            f"```itemsets into=f support={support} confidence={confidence}\n"
            f"select basket, product from lines where test = {case}\n```\n"
            "```sql\nselect itemset, sort_array(collect_list(product)) as items,"
            " max(orders) as orders from f group by itemset\n```\n"
            "```sql\nselect * from f_rules\n```\n"
        )
    lines = [
        f"{case}\1{order}\1{product}\n"
        for case, (baskets, _, _) in enumerate(cases)
        for order, basket in enumerate(baskets)
        for product in [*basket, min(basket)]
    ]
    generator.shuffle(lines)
    skep.write("lines.txt", "".join(lines))
    skep.sql(
        "create table lines (test int, basket int, product int);"
        "load data local inpath 'lines.txt' into table lines"
    )
    results = list(
        skep.json("note", "run", skep.write("cases.md", "".join(blocks)))["results"].values()
    )

    unlikely = 0
    for (baskets, support, confidence), sets, rules in zip(
        cases, results[::2], results[1::2], strict=True
    ):
        expected = twins.itemsets(baskets, math.ceil(Fraction(support) * len(baskets)))
        items = {row["itemset"]: tuple(json.loads(str(row["items"]))) for row in sets["rows"]}
        assert {items[row["itemset"]]: row["orders"] for row in sets["rows"]} == expected
        found = {(items[row["given"]], row["product"]): row for row in rules["rows"]}
        assert {rule: row["orders"] for rule, row in found.items()} == twins.rules(
            expected, Fraction(confidence)
        )
        for rule, row in found.items():
            if len(rule[0]) < 3:
                assert row["chance"] == approx(twins.chance(expected, baskets, *rule), rel=1e-6)
                unlikely += row["chance"] < 0.05
    assert unlikely > 10


def test_only_what_is_planted_leads(skep):
    """Not what a best seller has by chance, nor a planted rule with a bystander added."""
    generator = random.Random(2)
    baskets = [
        {f"p{p}" for p in range(30) if generator.random() < 0.6 / (p + 1)} | {"bag"}
        for _ in range(4000)
    ]
    results = skep.json("basket", write_baskets(skep, baskets))["results"]
    assert "leading_rules" not in results
    assert "Do not build bundles" in results["findings"]["rows"][0]["sentence"]

    for basket in baskets:
        basket |= {"p20"} if "p9" in basket and generator.random() < 0.8 else set()
        basket |= {"p7"} if {"p2", "p3"} <= basket else set()
    results = skep.json("basket", write_baskets(skep, baskets))["results"]
    leading = [
        {*row["bought"].split(" + "), row["item"]} for row in results["leading_rules"]["rows"]
    ]
    assert leading[:2] == [{"p9", "p20"}, {"p2", "p3", "p7"}]
    assert all(products <= {"p2", "p3", "p7"} for products in leading[2:])
    first = results["leading_rules"]["rows"][0]
    given, item = first["bought"], first["item"]
    having = [basket for basket in baskets if given in basket]
    both, anywhere = (sum(item in basket for basket in some) for some in (having, baskets))
    assert results["findings"]["rows"][0]["sentence"] == (
        f'Offer "{item}" to whoever buys "{given}". {both / len(having):.1%} of those orders have '
        f"it already, against {anywhere / len(baskets):.1%} of all orders; "
        f"{len(having) - both} went without."
    )


def test_large_orders_do_not_make_products_go_together(skep):
    generator = random.Random(4)
    sizes = [1 + int(generator.expovariate(0.3)) for _ in range(6000)]
    baskets = [set(generator.choices(range(40), k=size)) for size in sizes]
    assert "leading_rules" not in skep.json("basket", write_baskets(skep, baskets))["results"]
    assert int(skep.sql("select count(*) from basket.rules where lift > 1.5 and orders > 50")) > 100


def test_a_shops_export_by_the_rules_for_orders(skep):
    rows = [
        f"{n},2024-01-05,{product},5,paid,{'ab'[n % 2]}"
        for n in range(1, 41)
        for product in ("tea", "cup")
    ]
    rows += [f"{n},2024-01-06,milk,2,paid,a" for n in range(1, 201)]  # ids that are used again
    rows += ["300,2024-01-07,tea,5,cancelled,a", "300,2024-01-07,milk,2,cancelled,a"]
    rows += ["301,2024-01-07,tea,-5,paid,a", "301,2024-01-07,milk,-2,paid,a"]
    rows += ["302,2024-01-07,Tea,5,paid,b", "302,2024-01-07,,1,paid,b", ",2024-01-07,cup,5,paid,b"]
    skep.write("orders.csv", "\n".join(["order_id,date,product,price,status,channel", *rows, ""]))
    results = skep.json("basket", "orders.csv", "--by", "channel", "--export", "out")["results"]
    sets, _ = stored(skep)
    assert {items: orders for items, (orders, _) in sets.items()} == {
        ("milk",): 200, ("tea",): 41, ("cup",): 40, ("cup", "tea"): 40,
    }  # fmt: skip
    assert {row["reason"]: row["rows"] for row in results["rejected"]["rows"]} == {
        "not a sale: cancelled": 2, "a refund": 2, "no product": 1, "no order id": 1,
    }  # fmt: skip
    split = [(row["rule"], row["part"], row["given_orders"]) for row in results["split"]["rows"]]
    assert split == [("cup → tea", "a", 20), ("cup → tea", "b", 20)]
    assert "\ncup,tea,40," in (skep.folder / "out/rules.csv").read_text()
    assert skep.rerun("basket")["results"] == results


def test_with_no_order_ids_a_customers_day_is_an_order(skep):
    rows = [
        f"{who},2024-01-0{day},{product}"
        for who in ("a", "b", "guest")
        for day in (1, 2)
        for product in "xy"
    ]
    done = skep.run("basket", skep.write("o.csv", "\n".join(["customer,date,product", *rows, ""])))
    assert "a customer's lines of one day count as an order" in done.stderr
    assert stored(skep)[0]["x", "y"] == (4, 1)


def test_limits(skep):
    path = write_baskets(skep, [range(60), range(60), *([1, 2] for _ in range(8))])
    assert "more than 1000000 sets" in skep.fails("basket", path, "--min-support", "0.2")
    skep.run("basket", path)
    assert set(stored(skep)[0]) == {("1",), ("2",), ("1", "2")}
    path = write_baskets(skep, [[1, 2], range(10001)])
    assert 'the order "2" has 10001 lines, and the limit is 10000' in skep.fails("basket", path)


def test_mistakes(skep):
    path = write_baskets(skep, [["tea"], ["cup"]])
    assert "none of the 2 orders has two products" in skep.fails("basket", path)
    assert "no column for date" in skep.fails("basket", path, "--from", "2024-01-01")
    for share in ["5", "-0.1", "half", "nan", ""]:
        assert "--min-support takes a share" in skep.fails(
            "basket", path, "--min-support", share, status=2
        )
    assert "--col product=" in skep.fails("basket", skep.write("o.csv", "order_id,amount\n1,2\n"))


def test_so_many_orders_that_threads_share_them(skep):
    generator = random.Random(3)
    baskets = [{f"p{generator.randrange(40) % (n + 9)}" for n in range(4)} for _ in range(25000)]
    skep.run("basket", write_baskets(skep, baskets), "--min-support", "0.001", "--threads", 3)
    sets, rules = stored(skep)
    expected = twins.itemsets(baskets, 25)
    assert {items: orders for items, (orders, _) in sets.items()} == expected
    assert set(rules) == set(twins.rules(expected, Fraction(1, 10)))


def test_long_orders(skep):
    generator = random.Random(4)
    baskets = [set(generator.sample(range(150), generator.randrange(50))) for _ in range(2500)]
    baskets = [{f"p{product}" for product in basket} for basket in baskets if basket]
    skep.run("basket", write_baskets(skep, baskets), "--min-support", "0.04")
    least = math.ceil(len(baskets) * Fraction(4, 100))
    pairs = Counter(pair for basket in baskets for pair in combinations(sorted(basket), 2))
    found = {items: orders for items, (orders, _) in stored(skep)[0].items() if len(items) > 1}
    assert found == {pair: orders for pair, orders in pairs.items() if orders >= least} != {}


def test_a_product_with_very_many_companions(skep):
    generator = random.Random(5)
    baskets = [{f"p{n}" for n in range(9) if generator.random() < 0.8} | {"q"} for _ in range(6000)]
    skep.run("basket", write_baskets(skep, baskets), "--min-support", "0.3")
    found = {items: orders for items, (orders, _) in stored(skep)[0].items()}
    assert found == twins.itemsets(baskets, 1800)
