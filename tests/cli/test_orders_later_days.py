"""An order whose lines are dated on several days."""

import pytest
from shop_steps import figures, members, retail

HEADER = "order_id,customer,date,product,price,quantity\n"
OTHERS = "".join(f"ORD-10{n},c{n},2024-01-1{n},Tea,1,1\n" for n in range(10))


def sent_twice(second_day, customer="ann", order="ORD-999"):
    first = f"{order},{customer},2024-01-31,Mug,10,1\n"
    return HEADER + OTHERS + first + f"{order},{customer},{second_day},Pot,20,1\n"


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        (sent_twice("2024-02-01"), 11),
        (sent_twice("2024-02-14"), 11),
        (sent_twice("2024-02-15"), 12),
        (sent_twice("2024-02-01", customer=""), 11),
        (sent_twice("2024-02-01", order="7"), 11),
        (sent_twice("2024-02-01", customer="", order="7"), 12),
        (sent_twice("2024-02-01").replace("ann", "bob", 1), 12),
    ],
    ids=["next day", "last day", "too late", "long id", "short id", "a till", "two customers"],
)
def test_which_lines_belong_to_the_order(skep, text, orders):
    report = retail(skep, text)
    assert figures(report) == (40, orders)
    assert skep.rerun("retail")["results"]["by_month"] == report["results"]["by_month"]


def test_numbers_that_start_afresh_are_not_joined(skep):
    rows = (f"TILL-00{n},,2024-01-0{day},Tea,{day},1\n" for day in (1, 2) for n in range(9))
    assert figures(retail(skep, HEADER + "".join(rows))) == (27, 18)


def test_money_stays_on_its_own_day(skep):
    retail(skep, sent_twice("2024-02-01"))
    stored = "select transaction_id, purchase_date from retail.transaction_details where price > 1"
    assert skep.sql(stored + " order by price") == "ORD-999\t2024-01-31\nORD-999\t2024-02-01\n"


def test_a_customer_has_made_one_order(skep):
    skep.json("segment", skep.write("a.csv", sent_twice("2024-02-01")), "--as-of", "2024-02-10")
    assert members(skep)[0] == ["ann", "10", "1", "30.00"]


def test_it_counts_once_under_each_value_of_by(skep):
    text = sent_twice("2024-02-01") + "ORD-999,ann,2024-02-02,Mug,5,1\n"
    retail(skep, text, "--by", "product")
    split = skep.sql("select value, revenue, transactions from retail.split_totals order by value")
    assert split == "Mug\t15.00\t1\nPot\t20.00\t1\nTea\t10.00\t10\n"


def test_its_products_are_one_basket(skep):
    skep.json("basket", skep.write("a.csv", sent_twice("2024-02-01")), "--min-support", "0.01")
    assert skep.sql("select items from basket.itemsets where size(items) = 2") == '["Mug","Pot"]\n'


@pytest.mark.parametrize(("later_total", "revenue"), [("30", 100), ("", 100), ("20", 120)])
def test_its_total_counts_once(skep, later_total, revenue):
    rows = "".join(
        f"CHK-10{n},2024-01-10 12:00,{line},7\n" for n in range(10) for line in ("Tea,3", "Bun,4")
    )
    rows += f"CHK-999,2024-01-31 23:50,Mug,10,30\nCHK-999,2024-02-01 00:10,Pot,20,{later_total}\n"
    assert figures(retail(skep, "order_id,time,product,price,order_total\n" + rows)) == (
        revenue,
        11,
    )


def test_the_old_reading(skep):
    by_day = "order=concat(order_id, ' ', to_date(`date`))"
    assert figures(retail(skep, sent_twice("2024-02-01"), "--col", by_day)) == (40, 12)


def test_a_users_table_of_the_same_name_stays(skep):
    skep.sql("create database retail; create table retail.later_days as select 7 as n")
    retail(skep, sent_twice("2024-02-01"))
    assert skep.sql("select n from retail.later_days") == "7\n"
