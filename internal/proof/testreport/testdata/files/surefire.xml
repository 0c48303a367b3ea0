<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.CartTest" time="0.031" tests="8" errors="2" skipped="1" failures="3">
  <testcase name="adds" classname="shop.CartTest" time="0"/>
  <testcase name="fails" classname="shop.CartTest" time="0.004">
    <failure message="expected:&lt;2&gt; but was:&lt;3&gt;" type="java.lang.AssertionError"><![CDATA[java.lang.AssertionError: expected:<2> but was:<3>
	at shop.CartTest.fails(CartTest.java:1)
]]></failure>
    <rerunFailure message="expected:&lt;2&gt; but was:&lt;3&gt;" type="java.lang.AssertionError">
      <stackTrace><![CDATA[java.lang.AssertionError: expected:<2> but was:<3>
	at shop.CartTest.fails(CartTest.java:1)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="flaky" classname="shop.CartTest" time="0.001">
    <flakyFailure type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError
	at shop.CartTest.flaky(CartTest.java:1)
</stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="skips" classname="shop.CartTest" time="0">
    <skipped/>
  </testcase>
  <testcase name="throwsUp" classname="shop.CartTest" time="0.008">
    <error message="boom" type="java.lang.Error">java.lang.Error: boom
	at shop.CartTest.throwsUp(CartTest.java:1)
</error>
    <rerunError message="boom" type="java.lang.Error">
      <stackTrace>java.lang.Error: boom
	at shop.CartTest.throwsUp(CartTest.java:1)
</stackTrace>
    </rerunError>
  </testcase>
</testsuite><?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.EachTest" time="0.04" tests="3" errors="0" skipped="0" failures="2">
  <testcase name="doubles[0]" classname="shop.EachTest" time="0.003"/>
  <testcase name="doubles[1]" classname="shop.EachTest" time="0.004">
    <failure message="expected:&lt;1&gt; but was:&lt;2&gt;" type="java.lang.AssertionError"><![CDATA[java.lang.AssertionError: expected:<1> but was:<2>
	at shop.EachTest.doubles(EachTest.java:1)
]]></failure>
    <rerunFailure message="expected:&lt;1&gt; but was:&lt;2&gt;" type="java.lang.AssertionError">
      <stackTrace><![CDATA[java.lang.AssertionError: expected:<1> but was:<2>
	at shop.EachTest.doubles(EachTest.java:1)
]]></stackTrace>
    </rerunFailure>
  </testcase>
</testsuite><?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.OffTest" time="0" tests="1" errors="0" skipped="1" failures="0">
  <testcase name="shop.OffTest" classname="shop.OffTest" time="0">
    <skipped/>
  </testcase>
</testsuite><?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.SetupTest" time="0.207" tests="1" errors="1" skipped="0" failures="0">
  <testcase name="shop.SetupTest" classname="shop.SetupTest" time="0.186">
    <error message="no db" type="java.lang.Error">java.lang.Error: no db
	at shop.SetupTest.db(SetupTest.java:1)
</error>
  </testcase>
</testsuite>