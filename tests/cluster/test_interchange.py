"""Real Hive and Spark read every format that skep writes, and skep reads theirs."""

import hashlib
import os
import subprocess
from pathlib import Path

import pytest
from hive_files import CODEC, COLUMNS, SHANGHAI

TESTS = Path(__file__).resolve().parents[1]
ROWS = (TESTS / "formats/hive/rows.out").read_text()
WAYS = [
    ("orc", f"set orc.compress={codec};")
    for codec in ("NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD")
]
WAYS += [
    ("parquet", f"set parquet.compression={codec};") for codec in ("uncompressed", "snappy", "gzip")
]
WAYS += [("avro", ""), ("sequencefile", ""), ("avro", "set hive.exec.compress.output=true;")]
WAYS += [("avro", "set avro.output.codec=snappy;")]
WAYS += [
    (storage, CODEC.format(codec))
    for storage in ("textfile", "sequencefile")
    for codec in ("Default", "Gzip", "BZip2", "Snappy", "Lz4")
]

# The codecs of scripts/java-codecs.
JAVA_CODECS = [
    "com.hadoop.compression.lzo.LzoCodec",
    "com.hadoop.compression.lzo.LzopCodec",
    "org.apache.hadoop.io.compress.ZStandardCodec",
]
JAVA_WAYS = [
    (storage, f"set hive.exec.compress.output=true; set mapred.output.compression.codec={codec};")
    for storage in ("textfile", "sequencefile")
    for codec in JAVA_CODECS
]

# Values that each engine prints alike, and that go through every column.
DIGEST = """select id, b, t, s, l, cast(f as double) = 1.5, d < 0, cast(m * 100 as bigint),
    w < 0, str, v, trim(c), hex(bin), cast(day as string), cast(ts as string), a[1],
    cast(mp['a'] * 100 as int), st.n,
    cast(st.`at` as string), st.tags[1] from {} where id > 0"""


def hive(skep, script, **env):
    return subprocess.check_output(
        [TESTS.parent / "scripts/hive", "-S", "-e", script],
        env=os.environ | SHANGHAI | {"HIVE_STATE": str(skep.folder / "hive")} | env,
        cwd=skep.folder,
        text=True,
    )


def spark(skep, cluster, script):
    """Returns the rows that Spark prints, without its echo of each setting."""
    printed = skep.sql(
        f"""set spark.sql.session.timeZone=Asia/Shanghai; set spark.sql.ansi.enabled=false;
        create database interchange; use interchange; {script} drop database interchange cascade""",
        env=cluster.env | SHANGHAI,
    )
    lines = printed.splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith(("spark.", "hive.", "mapred.")))


def write_all(skep, ways=WAYS):
    """Returns the statements that declare a table over each of the folders."""
    script = f"""create table source {COLUMNS} stored as orc;
        load data local inpath '{TESTS}/formats/hive/all.orc' into table source;"""
    declarations = []
    for i, (storage, setting) in enumerate(ways):
        declarations.append(
            f"create external table t{i} {COLUMNS} stored as {storage} location 'file://{skep.folder}/t{i}'"
        )
        script += f"{setting} {declarations[-1]}; insert into t{i} select * from source;"
    skep.sql(script, env=SHANGHAI)
    return declarations


@pytest.mark.long
def test_hive_reads_what_skep_writes(skep):
    """tests/cli/test_hive_formats.py reads what Hive wrote."""
    script = "".join(f"{each}; select * from t{i};" for i, each in enumerate(write_all(skep)))
    union = f"""create external table u (u uniontype<int,string>) stored as orc
        location 'file://{skep.folder}/u';"""
    skep.sql(union + "insert into u select create_union(1, 7, 'x')")
    script += union + "select * from u;"
    script += "set hive.optimize.index.filter=true;" + DIGEST.format("t1")
    printed = hive(skep, script)
    assert printed == ROWS * len(WAYS) + '{1:"x"}\n' + skep.sql(
        DIGEST.format("source"), env=SHANGHAI
    )


def exchange_large_tables(skep, run_there):
    """Each side reads what the other wrote, in tables that span many of a codec's blocks."""
    many = (
        "select pos, md5(cast(pos as string)) from (select posexplode(split(space(59999), ' '))) n"
    )
    ours, script, theirs = "", "", ""
    for i, (storage, setting) in enumerate(JAVA_WAYS):
        large, back = (
            f"create external table {name}{i} (n int, s string) stored as {storage} location 'file://{skep.folder}/{name}{i}';"
            for name in ("large", "back")
        )
        ours += f"{setting} {large} insert into large{i} {many};"
        script += f"{large} select * from large{i};"
        if "Lzop" not in setting or storage == "textfile":
            script += f"{back} {setting} insert into back{i} select * from large{i};"
            theirs += f"{back} select * from back{i} order by n;"
    skep.sql(ours)
    rows = [f"{n}\t{hashlib.md5(str(n).encode()).hexdigest()}" for n in range(60000)]
    assert sorted(run_there(script).splitlines()) == sorted(rows * len(JAVA_WAYS))
    for name in ("large", "back"):
        suffixes = [next(skep.folder.glob(f"{name}{i}/[0p]*")).suffix for i in range(3)]
        assert suffixes == [".lzo_deflate", ".lzo", ".zst"]
    assert skep.sql(theirs).splitlines() == rows * (len(JAVA_WAYS) - 1)


@pytest.mark.long
def test_hive_and_skep_read_each_others_lzo_and_zstd(skep):
    codecs = subprocess.check_output([TESTS.parent / "scripts/java-codecs"], text=True).strip()
    declarations = write_all(skep, JAVA_WAYS)
    script = "".join(f"{each}; select * from t{i};" for i, each in enumerate(declarations))
    assert hive(skep, script, HIVE_CLASSPATH=codecs) == ROWS * len(JAVA_WAYS)
    exchange_large_tables(skep, lambda script: hive(skep, script, HIVE_CLASSPATH=codecs))


@pytest.mark.long
def test_spark_and_skep_read_each_others_lzo_and_zstd(skep, cluster):
    exchange_large_tables(skep, lambda script: spark(skep, cluster, script))


@pytest.mark.long
def test_spark_and_skep_read_what_the_other_writes(skep, cluster):
    declarations = write_all(skep, WAYS + JAVA_WAYS)
    expected = skep.sql(DIGEST.format("source"), env=SHANGHAI)
    script = "".join(f"{each}; {DIGEST.format(f't{i}')};" for i, each in enumerate(declarations))
    theirs = {
        storage: f"create external table {storage}_t {COLUMNS} stored as {storage} location 'file://{skep.folder}/{storage}';"
        for storage in ("orc", "parquet", "avro", "sequencefile")
    }
    script += "".join(f"{each} insert into {s}_t select * from t0;" for s, each in theirs.items())
    assert spark(skep, cluster, script) == expected * len(declarations)
    script = "".join(f"{each} {DIGEST.format(f'{s}_t')};" for s, each in theirs.items())
    assert skep.sql(script, env=SHANGHAI) == expected * len(theirs)
