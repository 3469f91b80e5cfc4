"""A synthetic project with a src layout, and what its instructor and students have of it."""

SOLVED = {
    "pyproject.toml": """
        [tool.pytest.ini_options]
        addopts = "-x --cov=shop"
        python_functions = ["test_*", "check_*"]
    """,
    "README.md": "How I solved it.",
    "src/shop/__init__.py": "from .cart import Cart\n",
    "src/shop/rates.py": "RATES = {'food': 5, 'toys': 20}\n",
    "src/shop/prices.py": """
        from .rates import RATES

        def taxed(price, kind):
            return price + price * RATES[kind] // 100
    """,
    "src/shop/cart.py": """
        from shop.prices import taxed

        class Cart:
            def __init__(self):
                self.items = []

            def add(self, price, kind):
                self.items.append(taxed(price, kind))

            def total(self):
                return sum(self.items)
    """,
    "src/shop/text/words.py": """
        def plural(word, count):
            return word if count == 1 else word + "s"
    """,
    "query.sql": "select 41 + 1",
    "old/prices.py": "def taxed(price, kind):\n    return price * 105 // 100\n",
    "tests/__init__.py": "",
    "tests/conftest.py": """
        import pytest

        @pytest.fixture
        def price():
            return 200
    """,
    "tests/judging.py": "def same(actual, expected):\n    assert actual == expected\n",
    "tests/data/secret.json": "37680",
    "tests/test_prices.py": """
        from shop.prices import taxed

        from .judging import same

        def test_food(price):
            same(taxed(price, "food"), 210)

        def test_runs(price):
            taxed(price, "toys")
    """,
    "tests/test_cart.py": """
        import json
        from pathlib import Path

        from shop import Cart

        def test_food():
            cart = Cart()
            cart.add(31400, "toys")
            expected = (Path(__file__).parent / "data/secret.json").read_text()
            assert cart.total() == json.loads(expected)
    """,
    "tests/more/test_words.py": """
        import sqlite3

        from shop.text.words import plural

        def test_plural():
            assert (plural("cat", 1), plural("cat", 2)) == ("cat", "cats")

        def check_query():
            with open("query.sql") as file:
                assert sqlite3.connect(":memory:").execute(file.read()).fetchone() == (42,)
    """,
}

UNSOLVED = {
    "src/shop/prices.py": "from .rates import RATES\n\ndef taxed(price, kind):\n    pass\n",
    "src/shop/cart.py": "class Cart:\n    pass\n",
    "src/shop/text/words.py": "def plural(word, count):\n    pass\n",
    "query.sql": "-- your query",
}
_HANDED_OUT = ("src/shop/__init__.py", "src/shop/rates.py", "tests/__init__.py", "tests/judging.py")
STARTER = {
    name: SOLVED[name] for name in (*_HANDED_OUT, "tests/conftest.py", "tests/test_prices.py")
}
STARTER |= UNSOLVED
STARTER["README.md"] = "Build the shop."
RIGHT = {name: SOLVED[name] for name in UNSOLVED}
