<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="adds" time="0.023051" classname="test"/>
	<testcase name="fails" time="0.002305" classname="test" failure="want 2ok 3 - got 3">
		<failure type="testCodeFailure" message="want 2ok 3 - got 3">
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
	<testcase name="skips" time="0.002647" classname="test">
		<skipped type="skipped" message="later"/>
	</testcase>
	<testcase name="todo fails" time="0.000286" classname="test" failure="x">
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
	<testcase name="issue #5 a\b &amp;quot;q&amp;quot; &lt;x>two # SKIP" time="0.000322" classname="test"/>
	<testsuite name="cart" time="0.008168" disabled="0" errors="0" tests="3" failures="0" skipped="1" hostname="localhost">
		<testsuite name="empty" time="0.000923" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="localhost">
			<testcase name="is free" time="0.000387" classname="test"/>
		</testsuite>
		<testcase name="no tests" time="0.000184" classname="test"/>
		<testcase name="off" time="0.000173" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="parent" time="0.001325" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="localhost">
		<testcase name="child" time="0.000436" classname="test"/>
	</testsuite>
	<testsuite name="setup" time="0.000649" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="localhost">
		<testcase name="unreached" time="0.000000" classname="test" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="each" time="0.000747" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="localhost">
		<testcase name="hooked" time="0.000557" classname="test" failure="failed running beforeEach hook">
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
	<testsuite name="throws" time="0.000216" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="localhost">
		<testcase name="declared" time="0.000000" classname="test" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<testcase name="slow" time="0.156109" classname="test" failure="test timed out after 20ms">
		<failure type="testTimeoutFailure" message="test timed out after 20ms">
[Error [ERR_TEST_FAILURE]: test timed out after 20ms] { code: 'ERR_TEST_FAILURE', failureType: 'testTimeoutFailure', cause: 'test timed out after 20ms' }
		</failure>
	</testcase>
	<testcase name="/srv/shop/broken.test.mjs" time="0.269111" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="/srv/shop/empty.test.mjs" time="0.264060" classname="test"/>
	<testcase name="first" time="0.006463" classname="test"/>
	<testcase name="/srv/shop/exit.test.mjs" time="0.413336" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="adds" time="0.004387" classname="test"/>
	<!-- tests 17 -->
	<!-- suites 7 -->
	<!-- pass 7 -->
	<!-- fail 5 -->
	<!-- cancelled 3 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 1852.019712 -->
</testsuites>
