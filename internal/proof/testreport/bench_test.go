package testreport

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"syscall"
	"testing"
	"time"
)

const benchTests = 100_000

var benchMessage = strings.Repeat("    at Object.total (src/cart.js:12:34)", 25)

// benchFormat has the text of a report. In a test's text, %[1]d is its number, %[2]d its file's, %[3]s a message.
type benchFormat struct {
	name                      string
	start, end                string
	startFile, endFile        string // %[1]d is the file's number
	passed, failed, separator string
}

func benchFormats() []benchFormat {
	event := func(action, rest string) string {
		return `{"Time":"2026-01-02T03:04:05.123456789Z","Action":"` + action +
			`","Package":"example.com/shop/internal/part%[2]d","Test":"TestCart/adds_item_%[1]d"` + rest + "}\n"
	}
	goRun := event("run", "") + event("output", `,"Output":"=== RUN   TestCart/adds_item_%[1]d\n"`)
	goEnd := event("output", `,"Output":"--- PASS: TestCart/adds_item_%[1]d (0.00s)\n"`)
	const testcase = `<testcase classname="src/part%[2]d.test.js" name="cart &gt; adds item %[1]d" time="0.000340183">`
	const jest = `{"ancestorTitles":["cart"],"duration":7,"failing":false,"failureDetails":[],` +
		`"fullName":"cart adds item %[1]d","invocations":1,"location":null,"numPassingAsserts":1,` +
		`"retryReasons":[],"title":"adds item %[1]d","startAt":1767323045000,`
	const point = "ok %[1]d - adds item %[1]d\n  ---\n  duration_ms: 0.340183\n  type: 'test'\n"
	return []benchFormat{{
		name:    "go",
		passed:  goRun + goEnd + event("pass", `,"Elapsed":0`),
		failed:  goRun + event("output", `,"Output":"%[3]s"`) + goEnd + event("fail", `,"Elapsed":0`),
		endFile: `{"Action":"fail","Package":"example.com/shop/internal/part%[1]d"}` + "\n",
	}, {
		name: "junit", start: `<testsuites name="vitest tests">`, end: "</testsuites>",
		startFile: `<testsuite name="src/part%[1]d.test.js">`, endFile: "</testsuite>",
		passed: testcase + "\n</testcase>\n", failed: testcase + "<failure>%[3]s</failure></testcase>\n",
	}, {
		name: "jest", start: `{"numFailedTestSuites":1,"testResults":[`, end: "]}", separator: ",",
		startFile: `{"assertionResults":[`, endFile: `],"name":"/srv/shop/src/part%[1]d.test.js"}`,
		passed: jest + `"status":"passed"}`, failed: jest + `"status":"failed","failureMessages":["%[3]s"]}`,
	}, {
		name: "tap", startFile: "# file: src/part%[1]d.test.js\nTAP version 13\n", endFile: "1..100\n",
		passed: "# Subtest: adds item %[1]d\n" + point + "  ...\n",
		failed: "# Subtest: adds item %[1]d\nnot " + point + "  stack: %[3]s\n  ...\n",
	}}
}

// writeReport writes benchTests tests, of which every tenth fails with a message of 1 KB.
func (f benchFormat) writeReport(b *testing.B, files int) Source {
	file, err := os.Create(filepath.Join(b.TempDir(), "report"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	emit := func(format string, values ...any) {
		if strings.Contains(format, "%") {
			format = fmt.Sprintf(format, values...)
		}
		_, _ = io.WriteString(out, format) // Flush returns the error
	}
	emit(f.start)
	for part := range files {
		if part > 0 {
			emit(f.separator)
		}
		emit(f.startFile, part)
		for i := range benchTests / files {
			if i > 0 {
				emit(f.separator)
			}
			format := f.passed
			if i%10 == 0 {
				format = f.failed
			}
			emit(format, i+1, part, benchMessage)
		}
		emit(f.endFile, part)
	}
	emit(f.end)
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return Source{Root: root, Stdout: file.Name()}
}

// BenchmarkReadAndCompare reads a report of 100,000 tests, and compares it test by test with another in memory.
// peak-MB is the most that the Go runtime held at once, both reports included.
func BenchmarkReadAndCompare(b *testing.B) {
	for _, format := range benchFormats() {
		for _, files := range []int{1000, 1} {
			b.Run(fmt.Sprintf("%s/files=%d", format.name, files), func(b *testing.B) {
				src := format.writeReport(b, files)
				before := mustRead(b, src)
				defer reportPeakMemory(b)()
				start := processorTime(b)
				for b.Loop() {
					same := 0
					for _, test := range mustRead(b, src).Tests() {
						if !before.DidNotBuild(test) && before.Outcome(test.ID) == test.Outcome {
							same++
						}
					}
					if same != benchTests {
						b.Fatalf("%d tests agree", same)
					}
				}
				b.ReportMetric((processorTime(b)-start).Seconds()/float64(b.N), "cpu-s/op")
			})
		}
	}
}

func BenchmarkStoreAndLoad(b *testing.B) {
	report := mustRead(b, benchFormats()[0].writeReport(b, 1000))
	for b.Loop() {
		data, err := report.MarshalBinary()
		if err != nil {
			b.Fatal(err)
		}
		if err := new(Report).UnmarshalBinary(data); err != nil {
			b.Fatal(err)
		}
	}
}

// processorTime is that of all threads. Unlike the time on the clock, it hardly grows on a busy machine.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// reportPeakMemory samples the runtime's memory until the function that it returns is called.
func reportPeakMemory(b *testing.B) (stop func()) {
	runtime.GC()
	debug.FreeOSMemory()
	done, result := make(chan struct{}), make(chan uint64)
	go func() {
		samples := []metrics.Sample{
			{Name: "/memory/classes/total:bytes"},
			{Name: "/memory/classes/heap/released:bytes"},
		}
		var peak uint64
		for {
			metrics.Read(samples)
			peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-done:
				result <- peak
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	return func() {
		close(done)
		b.ReportMetric(float64(<-result)/1e6, "peak-MB")
	}
}
