<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="23" failures="9" errors="0" time="0.05004702">
    <testsuite name="a.test.js" timestamp="2026-12-26T11:16:19.276Z" hostname="localhost" tests="16" failures="5" errors="0" skipped="3" time="0.029869097">
        <testcase classname="a.test.js" name="adds" time="0.006172575">
            <system-out>
[31mred

            </system-out>
        </testcase>
        <testcase classname="a.test.js" name="fails" time="0.009315249">
            <failure message="want 2" type="Error">
Error: want 2
 ❯ a.test.js:2:25
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="skips" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.js" name="later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.js" name="cart &gt; empty &gt; is free" time="0.000340183">
        </testcase>
        <testcase classname="a.test.js" name="doubles 1" time="0.000267332">
        </testcase>
        <testcase classname="a.test.js" name="doubles 2" time="0.000173463">
        </testcase>
        <testcase classname="a.test.js" name="twice" time="0.000168624">
        </testcase>
        <testcase classname="a.test.js" name="twice" time="0.001904624">
            <failure message="second" type="Error">
Error: second
 ❯ a.test.js:6:47
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="setup &gt; unreached" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.js" name="each &gt; hooked" time="0.000991099">
            <failure message="no db" type="Error">
Error: no db
 ❯ a.test.js:8:44
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="teardown &gt; ran" time="0.000677617">
        </testcase>
        <testcase classname="a.test.js" name="xfail" time="0.000939284">
        </testcase>
        <testcase classname="a.test.js" name="flaky" time="0.001228593">
        </testcase>
        <testcase classname="a.test.js" name="setup" time="0.002063704">
            <failure message="no db" type="Error">
Error: no db
 ❯ a.test.js:7:44
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="teardown" time="0.001570538">
            <failure message="no db" type="Error">
Error: no db
 ❯ a.test.js:9:46
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="empty.test.js" timestamp="2026-12-26T11:16:19.304Z" hostname="localhost" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="empty.test.js" name="empty.test.js" time="0">
            <failure message="No test suite found in file /srv/shop/empty.test.js" type="Error">
Error: No test suite found in file /srv/shop/empty.test.js
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="hook.test.js" timestamp="2026-12-26T11:16:19.309Z" hostname="localhost" tests="2" failures="1" errors="0" skipped="1" time="0.008864615">
        <testcase classname="hook.test.js" name="unreached" time="0">
            <skipped/>
        </testcase>
        <testcase classname="hook.test.js" name="hook.test.js" time="0.008864615">
            <failure message="no db" type="Error">
Error: no db
 ❯ hook.test.js:1:22
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="missing.test.js" timestamp="2026-12-26T11:16:19.311Z" hostname="localhost" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="missing.test.js" name="missing.test.js" time="0">
            <failure message="Cannot find module &apos;./nope.js&apos; imported from /srv/shop/missing.test.js" type="Error">
Error: Cannot find module &apos;./nope.js&apos; imported from /srv/shop/missing.test.js
 ❯ missing.test.js:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;ERR_MODULE_NOT_FOUND&apos; }
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="stray.test.js" timestamp="2026-12-26T11:16:19.315Z" hostname="localhost" tests="1" failures="0" errors="0" skipped="0" time="0.005683756">
        <testcase classname="stray.test.js" name="x" time="0.002644387">
        </testcase>
    </testsuite>
    <testsuite name="syntax.test.js" timestamp="2026-12-26T11:16:19.319Z" hostname="localhost" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="syntax.test.js" name="syntax.test.js" time="0">
            <failure message="Failed to parse source for import analysis because the content contains invalid JS syntax. If you are using JSX, make sure to name the file with the .jsx or .tsx extension." type="Error">
Error: Failed to parse source for import analysis because the content contains invalid JS syntax. If you are using JSX, make sure to name the file with the .jsx or .tsx extension.
  Plugin: vite:import-analysis
  File: /srv/shop/syntax.test.js:1:0
  1  |  test(&quot;x&quot;,()=&gt;{
     |  ^
  2  |  
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="sub/b.test.js" timestamp="2026-12-26T11:16:19.326Z" hostname="localhost" tests="1" failures="0" errors="0" skipped="0" time="0.005629552">
        <testcase classname="sub/b.test.js" name="adds" time="0.002877281">
        </testcase>
    </testsuite>
</testsuites>
