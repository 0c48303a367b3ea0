<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="adds" time="0.025473" classname="test" file="/srv/shop/a.test.mjs"/>
	<testcase name="fails" time="0.000287" classname="test" file="/srv/shop/a.test.mjs" failure="want 2&#10;ok 3 - got 3">
		<failure type="testCodeFailure" message="want 2&#10;ok 3 - got 3">
[Error [ERR_TEST_FAILURE]: want 2
ok 3 - got 3] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: want 2
  ok 3 - got 3
      at TestContext.&lt;anonymous> (file:///srv/shop/a.test.mjs:3:25)
}
		</failure>
	</testcase>
	<testcase name="skips" time="0.000134" classname="test" file="/srv/shop/a.test.mjs">
		<skipped type="skipped" message="later"/>
	</testcase>
	<testcase name="todo fails" time="0.000124" classname="test" file="/srv/shop/a.test.mjs" failure="x">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="x">
[Error [ERR_TEST_FAILURE]: x] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: x
      at TestContext.&lt;anonymous> (file:///srv/shop/a.test.mjs:5:42)
}
		</failure>
	</testcase>
	<testcase name="issue #5 a\b &amp;quot;q&amp;quot; &lt;x>&#10;two # SKIP" time="0.000131" classname="test" file="/srv/shop/a.test.mjs"/>
	<testsuite name="cart" time="0.026647" disabled="0" errors="0" tests="3" failures="0" skipped="1" hostname="localhost">
		<testsuite name="empty" time="0.009802" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="localhost">
			<testcase name="is free" time="0.008346" classname="test" file="/srv/shop/a.test.mjs"/>
		</testsuite>
		<testcase name="no tests" time="0.003357" classname="test" file="/srv/shop/a.test.mjs"/>
		<testcase name="off" time="0.012328" classname="test" file="/srv/shop/a.test.mjs">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="parent" time="0.003485" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="localhost">
		<testcase name="child" time="0.002667" classname="test" file="/srv/shop/a.test.mjs"/>
	</testsuite>
	<testsuite name="setup" time="0.004891" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="localhost">
		<testcase name="unreached" time="0.000000" classname="test" file="/srv/shop/a.test.mjs" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="each" time="0.006871" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="localhost">
		<testcase name="hooked" time="0.006603" classname="test" file="/srv/shop/a.test.mjs" failure="failed running beforeEach hook">
			<failure type="hookFailed" message="failed running beforeEach hook">
Error [ERR_TEST_FAILURE]: failed running beforeEach hook
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'hookFailed',
  cause: Error: no db
      at TestContext.&lt;anonymous> (file:///srv/shop/a.test.mjs:10:44)
      at new Promise (&lt;anonymous>)
}
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="throws" time="0.002037" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="localhost">
		<testcase name="declared" time="0.000000" classname="test" file="/srv/shop/a.test.mjs" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<testcase name="slow" time="0.229334" classname="test" file="/srv/shop/a.test.mjs" failure="test timed out after 20ms">
		<failure type="testTimeoutFailure" message="test timed out after 20ms">
[Error [ERR_TEST_FAILURE]: test timed out after 20ms] { code: 'ERR_TEST_FAILURE', failureType: 'testTimeoutFailure', cause: 'test timed out after 20ms' }
		</failure>
	</testcase>
	<testcase name="broken.test.mjs" time="0.416555" classname="test" file="/srv/shop/broken.test.mjs" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="empty.test.mjs" time="0.342281" classname="test" file="/srv/shop/empty.test.mjs"/>
	<testcase name="first" time="0.005588" classname="test" file="/srv/shop/exit.test.mjs"/>
	<testcase name="exit.test.mjs" time="0.815463" classname="test" file="/srv/shop/exit.test.mjs" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="adds" time="0.007393" classname="test" file="/srv/shop/sub/b.test.mjs"/>
	<!-- tests 17 -->
	<!-- suites 7 -->
	<!-- pass 7 -->
	<!-- fail 5 -->
	<!-- cancelled 3 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 3512.560287 -->
</testsuites>
