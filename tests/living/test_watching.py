import subprocess
import sys

from hoptrail.api import Hoptrail

from support.files import REPOSITORY, write
from support.programs import over_stdio, until


def test_s15_a_cold_start_answers_while_thousands_of_files_are_synced(store, folder):
    write(folder, {f"{number // 100}/{number}.md": "Tea." for number in range(5000)})
    with over_stdio(store, folder) as assistant:
        assert assistant.status()["syncing"]
        assert "being synced" in assistant.search(text="tea")["notes"][0]
        assert assistant.find_evidence(question="Is there tea?")["trail"]
        until(lambda: not assistant.status()["syncing"])
        assert assistant.search(text="tea")["total"] == 5000


def test_two_servers_on_one_folder_do_the_work_once_and_follow_every_change(store, folder):
    write(folder, {"a.md": "first"})
    with over_stdio(store, folder) as one, over_stdio(store, folder) as two:

        def settled(word, total):
            until(
                lambda: all(
                    own.search(text=word)["total"] == total and not own.status()["syncing"] for own in (one, two)
                )
            )
            return Hoptrail(store).status().generation

        assert settled("first", 1) == 2, "one generation for the text, and one for its vectors"
        (folder / "a.md").rename(folder / "b.md")
        until(lambda: one.search(text="first")["passages"][0]["document"] == "b.md")
        assert settled("first", 1) == 3
        (folder / "b.md").unlink()
        write(folder, {"c.md": "second"})
        until(lambda: not one.raw("search", text="second").is_error and one.search(text="second")["total"])
        settled("first", 0)


def test_the_short_stress_run():
    script = REPOSITORY / "benchmarks" / "stress.py"
    printed = subprocess.run([sys.executable, script, "--kills=8", "--processes=2"], capture_output=True, text=True)
    assert printed.returncode == 0, printed.stdout + printed.stderr
