"""The review page, in headless Chromium."""

import json
import random
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from trees import FIXTURES, HOSTILE, HOSTILE_NAME, LAYER, read_tree, run, scratch

EXTENSION = FIXTURES / "rules/extension/legacy"


def start_browser():
    options = webdriver.ChromeOptions()
    # The pages are local files, so the browser gets no name to look up.
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "window-size=1440,900",
        "host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)
        cls.extension = run("scan", EXTENSION, "--format", "html")

    def tearDown(self):
        # An exception shows here, and so does any attempt to load something.
        self.assertEqual(self.browser.get_log("browser"), [])

    def show(self, page):
        self.browser.get((scratch(self, {"page.html": page.encode()}) / "page.html").as_uri())

    def js(self, expression, *args):
        return self.browser.execute_script("return " + expression, *args)

    def texts(self, selector):
        return self.js(
            "[...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def draw_all(self):
        self.js("dispatchEvent(new Event('beforeprint'))")

    def focused(self):
        return self.js("document.activeElement.textContent")

    def test_opens_with_the_verdict_and_shows_both_sides_whole(self):
        root = scratch(self, read_tree(EXTENSION))
        counts = json.loads(run("apply", root, "--format", "json"))["summary"]
        self.show(self.extension)
        ported = counts["exact"] + counts["review"]
        verdict = f"{ported} of {ported} places are ported. {counts['review']} to review."
        self.assertEqual(self.texts("h1"), [verdict])
        self.js("document.querySelectorAll('.gap').forEach(gap => gap.click())")
        self.draw_all()
        for name in ("csrc/cuda/scale.cu", "csrc/ops.cpp", "setup.py"):
            file = f".file:nth-child({self.texts('.file h2').index(name) + 1})"
            for column, tree in ((2, EXTENSION), (4, root)):
                lines = self.texts(f"{file} .code:nth-child({column}):not(.absent)")
                self.assertEqual(lines, (tree / name).read_text().splitlines())
        (row,) = (row for row in self.texts(".row") if "THCRoundUp(" in row and "round_up(" in row)
        self.assertIn("device/ceil-div", row)

    def test_shows_renamed_and_deleted_files(self):
        self.show(run("scan", FIXTURES / "rules/ffi_build/legacy", "--format", "html"))
        self.assertRegex("\n".join(self.texts(".file h2")), r"dice/src/roll\.cu → dice/src/\w+\.cu")
        self.assertEqual(self.texts("#tree .deleted .name"), ["__init__.py"])

    def test_filters(self):
        self.show(self.extension)
        self.draw_all()
        everything = self.texts(".note")
        self.press("2")
        self.assertEqual(set(self.texts(".note .pill")), {"review"})
        self.assertEqual(self.texts("#statuses [aria-pressed=true] .word"), ["review"])
        Select(self.browser.find_element("id", "rule")).select_by_value("blas/cpu")
        self.assertEqual(self.texts(".note:not(.echo) .rule"), ["blas/cpu"])
        self.assertEqual(self.texts("#tree .name"), ["ops.cpp"])
        self.press(Keys.ESCAPE, "/", "thcublascheck")
        self.assertEqual(self.texts(".note:not(.echo) .rule"), ["error/status", "state/resource"])
        self.press("x")
        self.assertEqual(self.texts("main"), ["No finding matches the filters."])
        self.press(Keys.ESCAPE)
        self.draw_all()
        self.assertEqual(self.texts(".note"), everything)

    def test_works_by_keyboard(self):
        self.show(self.extension)
        self.press("jjk")
        self.assertIn("aten/generator", self.focused())
        self.press("n", Keys.ENTER)
        self.assertEqual(self.texts("dialog[open] h2"), ["device/warp-sync"])
        self.press(Keys.ESCAPE)
        self.assertIn("device/warp-sync", self.focused())
        self.press("]")
        self.assertIn("csrc/ops.cpp", self.focused())
        self.press("j")
        self.assertIn("include/header", self.focused())

    def test_follows_the_colour_scheme_and_its_switch(self):
        self.show(self.extension)

        def is_dark():
            red = self.js("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
            return int(red) < 128

        for scheme in ("dark", "light"):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.assertEqual(is_dark(), scheme == "dark")
        self.press("t")
        self.assertTrue(is_dark())

    def test_text_from_the_tree_stays_text(self):
        self.show(run("scan", scratch(self, HOSTILE), "--rules", "pointwise", "--format", "html"))
        self.assertEqual(self.js("document.scripts.length + document.images.length"), 2)
        self.assertIn(HOSTILE_NAME, self.texts(".file h2"))
        code = "\n".join(self.texts(".code"))
        self.assertIn("</script><script>document.title=1</script><!-- {{{data}}} 😀 <U+202E>", code)
        self.assertIn("One(/*\ufffd*/)", code)
        self.assertNotRegex(code, "[\ufeff\r]|U\\+000D")

    def test_draws_a_large_port_as_it_comes_into_view(self):
        checks = "".join(f"  THCudaCheck(cudaSetDevice({i}));\n" for i in range(5000))
        root = scratch(
            self, {"many.cu": f"#include <THC/THC.h>\nvoid f() {{\n{checks}}}\n".encode()}
        )
        self.show(run("scan", root, "--format", "html"))
        self.assertEqual(self.texts("#count"), ["5,001 findings"])
        self.assertLess(len(self.texts(".row")), 1000)
        self.press("k")
        self.assertIn(
            "cudaSetDevice(4999)", self.js("document.activeElement.closest('.row').textContent")
        )
        self.assertLess(len(self.texts(".row")), 1000)

    def test_shows_what_verify_found_in_a_given_port(self):
        layer = LAYER.replace("COMMENT", "")
        files = {
            "right.cu": layer.encode(),
            "wrong.cu": layer.replace("fill", "set").replace("One", "Two").encode(),
            "old.py": b"pass\n",
        }
        legacy, ported = scratch(self, files), scratch(self, files)
        run("apply", ported, "--rules", "pointwise")
        (ported / "wrong.cu").write_text((ported / "wrong.cu").read_text().replace("= 1", "= 2"))
        (ported / "old.py").unlink()
        self.show(
            run(
                "verify",
                legacy,
                ported,
                "--rules",
                "pointwise",
                "--device",
                "cpu",
                "--format",
                "html",
            )
        )
        self.assertIn("The old and the new code differ.", self.texts("h1")[0])
        self.assertEqual(self.texts(".note .pill"), ["verified", "different"])
        self.assertIn("2", self.texts(".added mark"))
        self.assertIn("1 file deleted", self.texts("#extent")[0])
        self.press("n")
        self.assertIn("different", self.focused())

    def test_any_two_files_line_up_with_every_line_once(self):
        self.show(self.extension)
        rng = random.Random(8)
        words = ["", "}", "a b", "a c", *(f"x{i} y" for i in range(20))]
        cases = [[rng.choices(words, k=rng.randrange(30)) for _ in "ab"] for _ in range(300)]
        for (old, now), rows in zip(
            cases, self.js("arguments[0].map(c => alignLines(...c))", cases), strict=True
        ):
            for side, lines in (("old", old), ("now", now)):
                self.assertEqual(
                    [row[side] for row in rows if row[side] is not None], list(range(len(lines)))
                )
            self.assertTrue(
                all(row["changed"] or old[row["old"]] == now[row["now"]] for row in rows)
            )


if __name__ == "__main__":
    unittest.main()
