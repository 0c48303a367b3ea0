<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="15" failures="5" errors="3" time="1.468">
  <testsuite name="undefined" errors="0" failures="4" skipped="1" timestamp="2026-12-26T11:16:29" time="0.284" tests="13">
    <testcase classname=" adds" name=" adds" time="0.014">
    </testcase>
    <testcase classname=" fails" name=" fails" time="0.003">
      <failure>Error: want 2
    at Object.&lt;anonymous&gt; (/srv/shop/a.test.js:2:25)
    at Promise.finally.completed (/sr</failure>
    </testcase>
    <testcase classname=" skips" name=" skips" time="0">
      <skipped/>
    </testcase>
    <testcase classname=" later" name=" later" time="0">
    </testcase>
    <testcase classname="cart empty is free" name="cart empty is free" time="0">
    </testcase>
    <testcase classname=" doubles 1" name=" doubles 1" time="0">
    </testcase>
    <testcase classname=" doubles 2" name=" doubles 2" time="0.003">
    </testcase>
    <testcase classname=" twice" name=" twice" time="0.001">
    </testcase>
    <testcase classname=" twice" name=" twice" time="0.001">
      <failure>Error: second
    at Object.&lt;anonymous&gt; (/srv/shop/a.test.js:6:47)
    at Promise.finally.completed (/sr</failure>
    </testcase>
    <testcase classname="setup unreached" name="setup unreached" time="0">
      <failure>Error: no db
    at Object.&lt;anonymous&gt; (/srv/shop/a.test.js:7:44)
    at Promise.finally.completed (/srv</failure>
    </testcase>
    <testcase classname="each hooked" name="each hooked" time="0.001">
      <failure>Error: no db
    at Object.&lt;anonymous&gt; (/srv/shop/a.test.js:8:44)
    at Promise.finally.completed (/srv</failure>
    </testcase>
    <testcase classname="teardown ran" name="teardown ran" time="0.001">
    </testcase>
    <testcase classname=" xfail" name=" xfail" time="0.001">
    </testcase>
    <testcase classname="retried flaky" name="retried flaky" time="0">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: no db\n    at Object.&lt;anonymous&gt; (/srv/</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="1" skipped="0" timestamp="2026-12-26T11:16:29" time="0.137" tests="1">
    <testcase classname=" unreached" name=" unreached" time="0.006">
      <failure>Error: no db
    at Object.&lt;anonymous&gt; (/srv/shop/hook.test.js:1:22)
    at Promise.finally.completed (/</failure>
    </testcase>
  </testsuite>
  <testsuite name="syntax.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="syntax.test.js" time="0">
      <error>  ● Test suite failed to run

    Jest encountered an unexpected token

    Jest failed to parse a file. This </error>
    </testcase>
    <testcase classname="Test suite failed to run" name="syntax.test.js" time="0">
      <failure>{&quot;code&quot;:&quot;BABEL_PARSE_ERROR&quot;,&quot;reasonCode&quot;:&quot;UnexpectedToken&quot;,&quot;loc</failure>
    </testcase>
  </testsuite>
  <testsuite name="missing.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="missing.test.js" time="0">
      <error>  ● Test suite failed to run

    Cannot find module &apos;./nope.js&apos; from &apos;missing.test.js&apos;

 </error>
    </testcase>
    <testcase classname="Test suite failed to run" name="missing.test.js" time="0">
      <failure>{&quot;code&quot;:&quot;MODULE_NOT_FOUND&quot;,&quot;hint&quot;:&quot;&quot;,&quot;requireStack&quot;:[&quot;/</failure>
    </testcase>
  </testsuite>
  <testsuite name="empty.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="empty.test.js" time="0">
      <error>  ● Test suite failed to run

    Your test suite must contain at least one test.

      at onResult (../node_</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="empty.test.js" time="0">
      <failure>{&quot;message&quot;:&quot;Your test suite must contain at least one test.&quot;,&quot;stack&quot;:&quot;Error</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" timestamp="2026-12-26T11:16:30" time="0.1" tests="1">
    <testcase classname=" adds" name=" adds" time="0.003">
    </testcase>
  </testsuite>
</testsuites>