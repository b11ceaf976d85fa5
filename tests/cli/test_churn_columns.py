"""How skep churn finds its columns in a log with no header, or with unusual names."""


def test_event_dt_names_the_time(skep):
    skep.run("churn", skep.write("b.csv", "user_id,event_dt\na,2024-01-15T06:25:00\n"))


def test_a_sentence_in_a_cell_is_no_header(skep):
    rows = ["7,2024-01-15 10:00:00,hi", '8,2024-01-15 11:00:00,"message, customer order to all"']
    path = skep.write("a.csv", "\n".join([rows[0]] * 3 + rows) + "\n")
    skep.run("churn", path, "--col=user=c1")
    assert skep.rows("select dt, active from churn.daily") == [["20240115", "2"]]


def test_a_web_log_with_no_header_is_read_by_its_values(skep):
    rows = "".join(f"10.0.0.{n},[29/Nov/2017:06:58:5{n},GET /a HTTP/1.1,200\n" for n in (1, 2, 1))
    skep.run("churn", skep.write("a.csv", rows))
    assert skep.rows("select dt, active from churn.daily") == [["20171129", "2"]]
    other = skep.write("b.csv", rows.replace("GET /a HTTP/1.1", "77"))
    assert "no column for user;" in skep.fails("churn", other, "--replace")


def test_a_user_under_an_unknown_name_is_offered(skep):
    rows = "".join(f"2024-01-15,a8f3{n},/home,{n}\n" for n in (1, 2, 1))
    message = skep.fails("churn", skep.write("a.csv", "date,dimension1,page,hits\n" + rows))
    offered = [line.split("--col")[1] for line in message.splitlines() if line.startswith("  ")]
    assert offered == [" 'user=dimension1'"]


def test_epochs_are_taken_under_a_short_name_and_offered_under_any_other(skep):
    rows = "".join(f"u{n % 3},170531280{n}000,{'' if n else '2023-05-01'}\n" for n in range(10))
    skep.run("churn", skep.write("a.csv", "uid,t,blockStart\n" + rows))
    assert skep.rows("select dt, active from churn.daily") == [["20240115", "3"]]
    message = skep.fails("churn", skep.write("b.csv", "uid,seen,blockStart\n" + rows), "--replace")
    offered = [line.split("--col")[1] for line in message.splitlines() if line.startswith("  ")]
    assert offered == [" 'time=seen'"]
