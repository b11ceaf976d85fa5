"""Which column names an order, and which ids name nobody."""

import pytest
from analysis_twins import table
from shop_steps import figures, retail

LINES = "id,order_id,product,price,quantity\n1,a1,Mug,10,2\n2,a1,Pen,5,1\n3,b2,Pen,5,3\n"
ORDERS = "id,order_number,date,total\na1,ORD-7,2024-01-15,25\nb2,ORD-8,2024-01-16,15\n"


def test_lines_refer_to_the_orders_id_and_not_its_number(skep):
    skep.write("shop/order_items.csv", LINES)
    skep.write("shop/orders.csv", ORDERS)
    assert figures(skep.json("retail", "shop")) == (40, 2)


def test_lines_and_orders_that_do_not_join_are_refused(skep):
    skep.write("shop/order_items.csv", LINES)
    skep.write("shop/orders.csv", ORDERS.replace("id,", "key,", 1))
    assert "order_id and the orders' order_number have few values" in skep.fails("retail", "shop")
    assert figures(skep.json("retail", "shop", "--col", "order_heads.order=key")) == (40, 2)


def test_a_tills_call_number_gives_way_to_the_sales_id(skep):
    rows = "".join(f"s{n},{call},2024-01-15,5\n" for n, call in enumerate([62, 25, 85, 62, 25]))
    assert figures(retail(skep, "Sale ID,Order No,Date,Total\n" + rows)) == (25, 5)


def test_short_order_numbers_that_rise_are_kept(skep):
    rows = "".join(f"s{n},{order},2024-01-15,{n}\n" for n, order in enumerate([1, 1, 2, 3, 3]))
    assert figures(retail(skep, "Sale ID,Order No,Date,Amount\n" + rows)) == (10, 3)


def test_a_column_of_order_ids_that_is_empty_is_named(skep):
    path = skep.write("a.csv", "order_id,date,amount\n,2024-01-15,5\n,2024-01-15,6\n")
    assert "the order ids are all empty" in skep.run("retail", path).stdout


def test_hidden_customers_are_nobody(skep):
    names = ["m*******", "j***n", "张*", "***", "138****1234", "a*1", "ann"]
    rows = "".join(f"{name},2024-01-15,1\n" for name in names)
    report = retail(skep, "customer,date,amount\n" + rows)
    assert figures(report, "revenue customers") == (7, 3)
    assert table(report, "warnings", "warning")[0][0].startswith("4 of the 7 transactions have no")


def test_a_layouts_rounded_order_ids_give_way_to_the_tills_numbers(skep):
    header = "Order Id,Order #,Order Date,Menu Item,Gross Price,Net Price,Void?\n"
    orders = [(1, 15), (1, 15), (2, 15), (1, 16)] * 4
    rows = "".join(f"5E+17,{n},2024-01-{day},Tea,2.5,2.5,FALSE\n" for n, day in orders)
    assert figures(retail(skep, header + rows, "--repeats", "all")) == (40, 3)


def test_a_stripe_customer_with_an_id_for_each_checkout_is_one(skep):
    header = "id,Created (UTC),Amount,Amount Refunded,Currency,Status,Customer ID,Customer Email\n"
    people = ["cus_1,a@example.com", "cus_2,a@example.com", ",a@example.com", "cus_3,"]
    rows = "".join(f"ch_{n},2024-01-15,5.50,0,usd,Paid,{who}\n" for n, who in enumerate(people))
    assert figures(retail(skep, header + rows), "revenue customers") == (22, 2)


@pytest.mark.parametrize(
    "header", ["捐赠日期,捐赠人,捐赠金额（元）", "Date,Sponsor Handle,Amount", "Date,Donor,Amount"]
)
def test_donors_are_customers(skep, header):
    rows = "".join(f"2024-01-15,{name},2.5\n" for name in ["ann", "bob", "ann"])
    assert figures(retail(skep, f"{header}\n{rows}"), "revenue customers") == (7.5, 2)


def test_products_whose_order_ids_are_all_empty_are_asked_about(skep):
    text = "order_id,date,product,amount\n,2024-01-15,Tea,5\n,2024-01-15,Cup,6\n"
    assert "--col order=" in skep.fails("retail", skep.write("a.csv", text))
    assert figures(retail(skep, text, "--col", "order=")) == (11, 2)
