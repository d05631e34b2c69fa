"""Tests isokex-migrate in process. installed_checks.py tests it on a server."""

import base64
import codecs
import contextlib
import csv
import io
import os
import random
import re
import resource
import signal
import subprocess
import textwrap
import unittest
from pathlib import Path
from unittest import mock

import isokex
from isokex._migrate import mover, table

from tests.library.migrate_case import KEYS, PACKAGE, MigrateCase, b64, files, rows_of

ISOKEX = Path.cwd() / "cli/isokex"


def url_safe(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def wrapped(line_break, length):
    return lambda data: line_break.join(re.findall(f".{{1,{length}}}", b64(data)))


class Tables(MigrateCase):
    def check(self, pattern, words="--column 2", code=0, encode=str.encode):
        """In the pattern, @ is an old ciphertext. What is in <> is added, and # is a new one."""
        pattern = textwrap.dedent(pattern)
        cells = [b64(self.encrypt(b"secret %d" % n)) for n in range(pattern.count("@"))]
        filled = pattern.replace("@", "{}").format(*cells)
        printed = self.migrate(words, code, encode(re.sub("<.*?>", "", filled)))
        written = Path("out").read_bytes()
        added = r"([A-Za-z0-9+/]{75}[A-Za-z0-9+/=])"
        wide = {2: "utf-16"}.get(written.startswith((b"\xff\xfe", b"\xfe\xff")) * 2, "latin-1")
        new = [cell for cell in re.findall(added, written.decode(wide)) if cell not in cells]
        self.assertEqual(
            written, encode(re.sub("[<>]", "", filled).replace("#", "{}").format(*new))
        )
        if "aad-column" not in words:
            moved = [n for n, rest in enumerate(pattern.split("@")[1:]) if "#" in rest]
            self.assertEqual(list(map(self.opened, new)), [b"secret %d" % n for n in moved])
        return printed

    def test_separators_line_ends_and_encodings_stay(self):
        pattern = 'id|cell|né<|new_ciphertext|error>\n1|@|"a,b;c\td|é"<|#|>\n2|@|<|#|>'
        for separator in ",;\t|":
            for end in ["\n", "\r\n", "\r"]:
                for words in ["--column 2", "--column cell"]:
                    self.check(pattern.replace("|", separator).replace("\n", end), words)
        for mark, encoding in [
            (codecs.BOM_UTF8, "utf-8"),
            (codecs.BOM_UTF16_LE, "utf-16-le"),
            (codecs.BOM_UTF16_BE, "utf-16-be"),
            (b"", "cp1252"),
        ]:
            self.check(pattern, "--column cell", encode=lambda text: mark + text.encode(encoding))  # noqa: B023
        self.check("1:@<:#:>\r\n2:@<:#:>\n", "--column 2 --separator :")
        self.check("@<,#,>\n@<,#,>\n", "--column 1")

    def test_quotes_stay_and_null_stays_apart_from_empty_text(self):
        self.check('"id","cell"<,"new_ciphertext","error">\n"1","@"<,"#","">\n')
        self.check('1,"@",,""<,"#",>\n2,@,"say ""hi""\r\nand go",a"b<,#,>\n')
        self.check('1\t@\t"open<\t#\t>\n2\t@\t\\N<\t#\t>\n', "--column 2 --no-quotes")

    def test_titles_and_blank_lines_are_copied(self):
        for words in ["--column 2", "--column Cell"]:
            for title in ["Keys of May\n\n", "sep=;\n", "Keys;;\n;;\n", "-" * 72 + "\n"]:
                self.check(
                    f"{title}id; cell ;n<;new_ciphertext;error>\n\n1; @ ;<;#;>\n;;<;;>\n\n", words
                )
        self.check("sep=;\n1;@<;#;>\n")

    def test_a_damaged_first_row_is_not_taken_for_a_header(self):
        for first, second in [("1", "2"), ("row1", "row2"), ("2027-01-01", "x"), ("eu", "eu")]:
            self.check(f"{first},gone!<,,BAD_ENCODING>\n{second},@<,#,>\n", code=1)
        self.check("ann,<,,EMPTY_CELL>\nbob,@<,#,>\n", code=1)
        self.check("ann,gone<,,DECRYPTION_FAILED>\nbob,@<,#,>\n", "--column 2 --no-header", 1)
        self.check("0,1<,new_ciphertext,error>\n5,@<,#,>\n", "--column 2 --header")
        printed = self.check(",cell<,new_ciphertext,error>\n5,@<,#,>\n")
        self.assertIn("column 2 ('cell') of 2, separated by ',', with a header", printed)

    def test_new_names_are_not_taken_twice(self):
        self.check("Error,cell<,new_ciphertext_2,error_2>\n1,@<,#,>\n", "--column cell")

    def test_a_table_may_have_nothing_to_move(self):
        for words in ["--column 2", "--column cell"]:
            self.assertIn("0 rows", self.check("id;cell<;new_ciphertext;error>\n", words))

    def test_a_row_without_a_ciphertext_fails_unless_that_is_allowed(self):
        self.check("1,<,,EMPTY_CELL>\n2,\\N<,,EMPTY_CELL>\n3,@<,#,>\n", code=1)
        nulls = "1;<;;>\n2;\\N<;\\N;>\n3;NULL<;NULL;>\n" * 200
        printed = self.check(f"{nulls}4;@<;#;>\n", "--column 2 --allow-empty")
        self.assertIn("601 rows: 1 moved, 600 empty, 0 failed", printed)

    def test_the_new_cells_of_ragged_rows_stay_in_their_columns(self):
        printed = self.check(
            """\
            id,cell,note<,new_ciphertext,error>
            1,@<,,#,>
            2<,,,,RAGGED_ROW>
            3,@,"a ""b"", c"<,,RAGGED_ROW>,extra
            4,@,d<,#,>,,
            """,
            code=1,
        )
        self.assertIn("4 rows: 2 moved, 2 failed\n  RAGGED_ROW: 2, first on line 3:", printed)
        self.check(
            "@,a,1<,#,>\n@,b,2<,#,>\n@,3<,,,RAGGED_ROW>\n", "--column 1 --new-aad-column 2", code=1
        )

    def test_a_stray_quote_hides_no_row(self):
        self.check('1,@,"a"b<,,BAD_QUOTES>\n2,@,c<,#,>\n', code=1)
        self.check('1,@,"a<,,BAD_QUOTES>\n2,@,c<,#,>\n3,@,"d"<,#,>\n', code=1)
        self.check('1,@,"a<,,BAD_QUOTES>\n2,@,c<,#,>\n', code=1)
        self.check('1,@,"a\n2,@,b"<,,BAD_QUOTES>\n3,@,c<,#,>\n', code=1)
        self.check('1,"a,@\n2,b",@<,,BAD_QUOTES>\n3,c,@<,#,>\n', "--column 3", code=1)

    def test_huge_cells(self):
        self.check(f"1,@,{'é ' * 2_000_000}<,#,>\n2,{'!' * 600_000},<,,WRONG_LENGTH>\n", code=1)
        longest = os.urandom(65536)
        self.migrate(table=f"1,{self.encrypt(longest).hex()}\n")
        self.assertEqual(self.opened(rows_of()[0][2], bytes.fromhex), longest)
        os.remove("out")
        with mock.patch.object(table, "LONGEST_LINE", 1000):
            self.refused("line 2 has over 1,000 characters", table="1,a\n" + "b" * 1001)

    def test_an_unclosed_quote_fails_alone_however_many_rows_follow(self):
        with mock.patch.object(table, "LONGEST_RECORD_OF_LINES", 300):
            self.check('1,@,"a<,,BAD_QUOTES>\n' + "2,@,b<,#,>\n" * 9 + '3,@,"c\nd"<,#,>', code=1)

    def test_lines_that_each_reopen_a_quote_are_read_only_twice(self):
        Path("in").write_text('a","b\n' * 500)
        lines = []

        def reader(source, real=csv.reader, **dialect):
            return real((lines.append(line) or line for line in source), **dialect)

        read = self.enterContext(contextlib.closing(table.Table.open("in")))
        with mock.patch.object(csv, "reader", reader):
            records = list(read.records(table.Dialect(",", True)))
        self.assertEqual(records, [table.Record(line, 'a","b\n', None) for line in range(1, 501)])
        self.assertLess(len(lines), 1000)

    def test_no_message_is_bound_to_text_that_an_export_may_have_escaped(self):
        words, name = "--column 2 --new-aad-column 1", "CORP\\\\ann"
        self.check(f"{name}\t@<\t\tBAD_AAD>\n", words, 1)
        self.check(f"{name},@<,,BAD_AAD>\n", f"{words} --no-quotes", 1)
        self.check(f"{name},@<,#,>\n", words)
        self.assertEqual(self.opened(rows_of()[0][2], aad=name.encode()), b"secret 0")

    def test_a_new_ciphertext_is_spelled_like_the_old(self):
        self.new, _ = self.make_key("new", "ml-kem-768")
        from_hex = lambda cell: bytes.fromhex(cell.rpartition("x")[2])  # noqa: E731
        for write, read in [
            (bytes.hex, from_hex),
            (lambda data: data.hex().upper(), from_hex),
            (lambda data: "\\x" + data.hex(), from_hex),
            (lambda data: "\\\\x" + data.hex(), from_hex),
            (lambda data: "0x" + data.hex().upper(), from_hex),
            (b64, base64.b64decode),
            (url_safe, lambda cell: base64.urlsafe_b64decode(cell + "==")),
            (wrapped("\n", 76), base64.b64decode),
            (wrapped("\r\n", 64), base64.b64decode),
            (wrapped("\\n", 76), lambda cell: base64.b64decode(cell.replace("\\n", ""))),
        ]:
            # Some have no padding to show, or no character that tells the two alphabets apart.
            secrets = [bytes(length) for length in range(10, 100)]
            text = io.StringIO()
            csv.writer(text).writerows((write(self.encrypt(each)), "x") for each in secrets)
            self.migrate("--column 1", table=text.getvalue())
            for secret, (_, _, cell, _) in zip(secrets, rows_of(), strict=True):
                self.assertEqual((self.opened(cell, read), write(read(cell))), (secret, cell))

    def test_random_tables_keep_every_cell(self):
        draw, cell = random.Random(1), b64(self.encrypt(b"secret"))
        for _ in range(150):
            dialect = {
                "delimiter": draw.choice(",;\t|"),
                "quoting": draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
            }
            width = draw.randint(1, 5)
            column = draw.randrange(width)
            rows = [
                [
                    cell if place == column else "".join(draw.choices('a1 é,;|\t"\r\n\\', k=length))
                    for place, length in enumerate(draw.choices(range(6), k=width))
                ]
                for _ in range(draw.randint(1, 6))
            ]
            text = io.StringIO()
            csv.writer(text, **dialect).writerows(rows)
            self.migrate(f"--column {column + 1}", table=text.getvalue())
            found = rows_of(**dialect) if width > 1 else rows_of()
            self.assertEqual([row[:-2] for row in found], rows)
            self.assertEqual({(self.opened(row[-2]), row[-1]) for row in found}, {(b"secret", "")})

    def test_what_cannot_be_read_is_named(self):
        cell = b64(self.encrypt(b""))
        good = f"id,cell,x,x\n1,{cell},a,b\n"
        for message, words, content in [
            ("the table is empty", "--column 2", codecs.BOM_UTF8),
            ("column 2 seems to hold", "--column 1", good),
            ("column 2 seems to hold", "--column 9", good),
            ("has a column 'cells'", "--column cells", good),
            ("2 columns are called 'x'", "--column cell --aad-column x", good),
            ("has no column 'ID2'", "--column cell --aad-column ID2", good),
            ("only 4 columns", "--column cell --aad-column 5", good),
            ("about to change", "--column cell --aad-column 2", good),
            ("by its number", "--column cell --no-header", good),
            ("is no header", "--column 2 --header", f"1,{cell}\n"),
            ("give --separator", "--column 2", f"1:{cell}\n"),
            ("without a byte-order mark", "--column 2", good.encode("utf-16-le")),
            ("cut off", "--column 2", good.encode("utf-16")[:-1]),
            ("a whole number from 1", "--column 0", good),
        ]:
            self.refused(message, words, table=content)
        os.mkfifo("pipe")
        self.refused("regular file", names="pipe --out out")
        self.refused("none: No such file", names="none --out out")


class Messages(MigrateCase):
    def test_sike(self):
        _, public = self.make_key("old", "sike-p434")
        self.new, _ = self.make_key("new", "x-wing")
        derive = isokex.KeyDerivation(20, b"\1\2", b"app")
        sent, derived = (self.client.encapsulate(public, derive=each) for each in (None, derive))
        whole = sent.ciphertext
        cells = [whole, whole[:-1] + bytes([whole[-1] ^ 1]), whole[1:], whole]
        content = "".join(f"{n},{b64(cell)}\n" for n, cell in enumerate(cells))
        printed = self.migrate("--column 2 --aad-column 1 --info app", 1, content)
        rows = rows_of()
        self.assertEqual([row[3] for row in rows], ["", "DECRYPTION_FAILED", "WRONG_LENGTH", ""])
        self.assertEqual(self.opened(rows[3][2], info=b"app", aad=b"3"), sent.shared_secret)
        self.assertRegex(
            printed, "4 rows: 2 moved, 2 failed\n  DECRYPTION_FAILED: 1, .*\n  WRONG_LENGTH: 1, "
        )
        for spelling in [bytes, b64, bytes.hex]:
            secret = spelling(sent.shared_secret)
            self.assertNotIn(os.fsencode(secret), b"".join(files().values()) + printed.encode())
        words = "--column 1 --derive-length 20 --derive-salt-hex 0102 --derive-info app"
        self.migrate(words, table=b64(derived.ciphertext))
        self.assertEqual(self.opened(rows_of()[0][1]), derived.shared_secret)
        os.remove("out")
        self.refused("--old-info: a ciphertext of SIKE_P434", "--column 1 --old-info app")

    def test_settings_are_for_both_sides_or_for_one(self):
        settings = {"info": b"i", "aad": b"\xff", "aead": "aes-128-gcm", "kdf": "hkdf-sha384"}
        flags = "--{0}info i --{0}aad-hex ff --{0}aead aes-128-gcm --{0}kdf hkdf-sha384"
        bound = {"aad": "né".encode()}
        for words, old, new in [
            (flags.format(""), settings, settings),
            (flags.format("old-"), settings, {}),
            (flags.format("new-"), {}, settings),
            ("--info i --new-info-hex 00", {"info": b"i"}, {"info": b"\0"}),
            ("--aad-column 1", bound, bound),
            ("--aad-column 1 --old-aad=", {}, bound),
            ("--old-aad-column 1", bound, {}),
        ]:
            self.migrate(f"--column 2 {words}", table=f"né,{b64(self.encrypt(b's', **old))}")
            self.assertEqual(self.opened(rows_of()[0][2], **new), b"s")

    def test_no_message_is_bound_to_a_doubtful_cell(self):
        names = [b"", b"\\N", b" 1", codecs.BOM_UTF8 + b"1", b"n\xe9", b"a" * 1025, b"a" * 1024]
        cell = base64.b64encode(self.encrypt(b"s"))
        self.migrate("--column 2 --new-aad-column 1", 1, b"\n".join(n + b"," + cell for n in names))
        errors = [line.split(b",")[-1] for line in Path("out").read_bytes().split(b"\n")]
        self.assertEqual(errors, [b"BAD_AAD"] * 6 + [b""])

    def test_a_wrong_key_is_pointed_out_early_and_loses_nothing(self):
        self.write_long_table(300)
        self.make_key("old", "x25519")
        printed = self.migrate(code=1)
        self.assertRegex(printed, "(?s)so far, no row has opened.*DECRYPTION_FAILED: 299")
        self.assertEqual([row[:2] for row in rows_of()], rows_of("in"))

    def test_a_fault_of_the_keys_or_flags_is_laid_to_no_row(self):
        self.write_long_table(10)
        self.make_key("sike", "sike-p434")
        self.make_key("ctidh", "ctidh-512")
        Path("zero.pub").write_text("00" * 32)
        for message, keys in [
            ("--private-key: ", "--private-key new.pub --to new.pub"),
            ("--to: ", "--private-key old.key --to new.key"),
            ("has no ciphertexts", "--private-key ctidh.key --to new.pub"),
            ("nothing can be encrypted", "--private-key old.key --to sike.pub"),
            ("--new-suite is required", "--private-key old.key --to zero.pub"),
            ("--to", "--private-key old.key --to zero.pub --new-suite x25519"),
            ("aead must be one of", f"{KEYS} --old-aead des"),
            ("info has 2000 bytes", f"{KEYS} --old-info {'i' * 2000}"),
            ("not both", f"{KEYS} --aad a --aad-column 1"),
            ("only for SIKE", f"{KEYS} --derive-length 16"),
            ("--token-file needs --server", f"{KEYS} --token-file t"),
            ("--keyring is not for --server", f"{KEYS} --keyring k --server unix:none"),
            ("--caller needs", f"{KEYS} --caller web"),
        ]:
            self.refused(message, keys=keys)

    def test_a_sealed_key_and_its_revocation(self):
        self.write_long_table(10)
        run = lambda words: subprocess.check_output([ISOKEX, *words.split()], text=True)  # noqa: E731
        run("keyring add keyring")
        run("seal --keyring keyring --caller web --private-key old.key --private-key-out sealed")
        keys = "--private-key sealed --to new.pub"
        words = ["--column=2", "--new-aad-column=id", "--caller=web"]
        self.refused("SEALING_KEY_UNAVAILABLE", code=1, keys=keys)
        self.migrate([*words, "--keyring-command=cat keyring"], 1, keys=keys)
        self.check_long_table()
        os.remove("out")
        os.remove("out.job")
        fingerprint = re.search("[0-9a-f]{64}", run("inspect old.key"))[0]
        run(f"keyring revoke keyring {fingerprint}")
        self.refused("KEY_REVOKED", [*words, "--keyring=keyring"], 1, keys=keys)


class Resuming(MigrateCase):
    words = "--column cell --new-aad-column id --jobs 2"

    def setUp(self):
        super().setUp()
        self.write_long_table(1000)

    def stop_halfway(self):
        def answer(own, records, real=mover.Mover.answer):
            if records and records[0].line > 500:
                raise isokex.IsokexError("UNAVAILABLE", "it is gone", "UNAVAILABLE")
            return real(own, records)

        with mock.patch.object(mover.Mover, "answer", answer):
            self.assertIn("--resume goes on", self.migrate(self.words, 3))
        self.assertFalse(Path("out").exists())
        return Path("out.partial").read_bytes()

    def finish(self, rows=1000):
        printed = self.migrate(f"{self.words} --resume", 1)
        self.assertIn(
            f"{rows} rows: {rows - 1} moved, 1 failed\n  BAD_ENCODING: 1, first on line 7", printed
        )
        self.check_long_table()
        self.assertFalse(Path("out.partial").exists())

    def test_no_file_is_overwritten(self):
        os.link("in", "linked")
        os.symlink("in", "alias")
        os.symlink("nowhere", "dangling")
        for name in ["other", "a.partial", "b.job"]:
            Path(name).write_text("precious")
        for resume in ["", "--resume"]:
            for name, message in {
                "in": "the table itself",
                "linked": "the table itself",
                "alias": "the table itself",
                "dangling": "not a regular file",
                "/dev/null": "not a regular file",
                "-": "a new file",
                "other": "no other.job" if resume else "never overwrites",
                "a": "no a.job" if resume else "give --resume",
                "b": "not isokex-migrate's",
                "no/folder": "No such file",
            }.items():
                self.refused(message, f"{self.words} {resume}", names=f"in --out {name}")

    def test_a_run_resumes_only_its_own_job(self):
        kept, content = self.stop_halfway(), Path("in").read_text()
        self.make_key("other", "x25519")
        self.refused("give --resume", self.words)
        for more in ["--private-key other.key", "--to other.pub", "--info i", "--allow-empty"]:
            self.refused("other keys, columns or options", f"{self.words} --resume {more}")
        self.refused("other keys, columns or options", "--column cell --resume")
        self.refused(
            "another table", f"{self.words} --resume", table=content.replace("999,", "998,")
        )
        Path("in").write_text(content)
        self.finish()
        self.assertTrue(Path("out").read_bytes().startswith(kept))
        self.assertEqual(os.stat("out").st_mode & 0o777, 0o600)

    def test_a_finished_run_repeats_its_counts(self):
        self.finish()
        before = files()
        self.finish()
        self.assertEqual(files(), before)
        for content in [before["out"] + b"\n", before["out"][:-1]]:
            Path("out").write_bytes(content)
            self.refused("has changed since", f"{self.words} --resume")

    def test_whatever_a_crash_has_damaged_is_computed_again(self):
        self.stop_halfway()
        draw, whole = random.Random(2), files()
        header = len(b"".join(whole["out.job"].splitlines(keepends=True)[:2]))
        for name, least in [("out.partial", 0), ("out.job", header)] * 4:
            for each in ["out.partial", "out.job"]:
                Path(each).write_bytes(whole[each])
            cut = draw.randrange(least, len(whole[name]))
            rest = draw.choice([b"", bytes(9), b"\0" + whole[name][cut + 1 :]])
            Path(name).write_bytes(whole[name][:cut] + rest)
            self.finish()
            os.remove("out")

    def test_a_table_that_changes_meanwhile_is_not_finished(self):
        def answer(own, records, real=mover.Mover.answer):
            os.utime("in", ns=(1, 1))
            return real(own, records)

        with mock.patch.object(mover.Mover, "answer", answer):
            self.assertIn("changed while", self.migrate(self.words, 2))
        self.assertFalse(Path("out").exists())

    def test_a_kill_and_a_second_run(self):
        self.write_long_table(6000)
        child = self.start(f"{KEYS} {self.words}")
        self.refused("another run is still writing", f"{self.words} --resume")
        child.kill()
        child.wait()
        self.finish(6000)

    def test_ctrl_c(self):
        self.write_long_table(6000)
        child = self.start(
            f"{KEYS} {self.words}", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        )
        child.send_signal(signal.SIGINT)
        child.send_signal(signal.SIGCONT)
        _, printed = child.communicate()
        self.assertEqual(child.returncode, -signal.SIGINT)
        self.assertRegex(printed, r"^Moving .*\nisokex-migrate: interrupted; --resume .*\n$")
        self.finish(6000)

    def test_a_full_disk(self):
        done = subprocess.run(
            [*self.program, "in", "--out=out", *KEYS.split(), *self.words.split()],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000)),
            env=os.environ | PACKAGE,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot write the new table: File too large", done.stderr)
        self.finish()


if __name__ == "__main__":
    unittest.main()
