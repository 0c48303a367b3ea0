<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="4" failures="3" skipped="3" tests="20" time="0.403" timestamp="2026-12-26T11:16:35.224420+00:00" hostname="localhost"><testcase classname="" name="tests.conf" time="0.000"><error message="collection failure">../env/lib/python3.15/importlib/__init__.py:88: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
&lt;frozen importlib._bootstrap&gt;:1390: in _gcd_import
    ???
&lt;frozen importlib._bootstrap&gt;:1350: in _find_and_load
    ???
&lt;frozen importlib._bootstrap&gt;:1309: in _find_and_load_unlocked
    ???
&lt;frozen importlib._bootstrap&gt;:915: in _load_unlocked
    ???
    exec(co, module.__dict__)
tests/conf/conftest.py:1: in &lt;module&gt;
    import nope
E   ModuleNotFoundError: No module named 'nope'</error></testcase><testcase classname="" name="tests.test_broken" time="0.000"><error message="collection failure">ImportError while importing test module '/srv/shop/tests/test_broken.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
tests/test_broken.py:1: in &lt;module&gt;
    import nope
E   ModuleNotFoundError: No module named 'nope'</error></testcase><testcase classname="" name="tests.test_off" time="0.000"><skipped message="collection skipped">('/srv/shop/tests/test_off.py', 2, "Skipped: could not import 'nope': No module named 'nope'")</skipped></testcase><testcase classname="tests.sub.test_b" name="test_adds" time="0.000" /><testcase classname="tests.test_a" name="test_adds" time="0.001" /><testcase classname="tests.test_a" name="test_fails" time="0.001"><failure message="assert 2 == 3">&gt;   def test_fails(): assert 2 == 3
                      ^^^^^^^^^^^^^
E   assert 2 == 3

tests/test_a.py:3: AssertionError</failure></testcase><testcase classname="tests.test_a" name="test_skips" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/srv/shop/tests/test_a.py:4: unconditional skip</skipped></testcase><testcase classname="tests.test_a" name="test_xfail" time="0.000"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="tests.test_a" name="test_xpass" time="0.000" /><testcase classname="tests.test_a" name="test_setup" time="0.005"><error message="failed on setup with &quot;OSError: no db&quot;">@pytest.fixture
&gt;   def db(): raise OSError("no db")
              ^^^^^^^^^^^^^^^^^^^^^^
E   OSError: no db

tests/test_a.py:11: OSError</error></testcase><testcase classname="tests.test_a" name="test_teardown" time="0.000"><error message="failed on teardown with &quot;OSError: no db&quot;">@pytest.fixture
    def late():
        yield
&gt;       raise OSError("no db")
E       OSError: no db

tests/test_a.py:16: OSError</error></testcase><testcase classname="tests.test_a.TestCart.TestEmpty" name="test_is_free" time="0.000" /><testcase classname="tests.test_a" name="test_each[a.b]" time="0.000" /><testcase classname="tests.test_a" name="test_each[c::d]" time="0.000" /><testcase classname="tests.test_a" name="test_each[/srv/shop/tests/test_a.py]" time="0.000" /><testcase classname="tests.test_a" name="test_flaky" time="0.000" /><testcase classname="tests.test_a" name="test_flaky" time="0.000" /><testcase classname="tests.test_a" name="test_subtests" time="0.008"><failure message="assert 0">subtests = &lt;_pytest.subtests.Subtests object at 0x7fb978841940&gt;

    def test_subtests(subtests):
        with subtests.test("one"): pass
&gt;       with subtests.test("two"): assert 0
                                   ^^^^^^^^
E       assert 0

tests/test_a.py:29: AssertionError</failure><failure message="contains 1 failed subtest">contains 1 failed subtest</failure></testcase><testcase classname="tests.test_z" name="test_first" time="0.000" /><testcase time="0.000" /></testsuite></testsuites>