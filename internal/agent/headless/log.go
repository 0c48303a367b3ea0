package headless

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

const (
	// logHalf is how many bytes a log keeps of an agent's start, and at most how many of its end.
	logHalf = 1 << 20
	// logsKept is how many files the folder of logs keeps.
	logsKept = 200
)

// boundedLog is a file for all that an agent prints. Its start is written as it comes, and its end on Close.
type boundedLog struct {
	mu      sync.Mutex
	file    *os.File
	written int
	tail    []byte
}

// createLog makes the file, and removes the oldest beside it. Their names start with the time.
func createLog(path string) (*boundedLog, error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	logs, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, old := range logs[:max(0, len(logs)+1-logsKept)] {
		_ = os.Remove(filepath.Join(dir, old.Name())) // another agent's start may have removed it
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	return &boundedLog{file: file}, err
}

// Write never fails: a full disk must not keep the output from its other readers.
func (l *boundedLog) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	head := data[:min(len(data), max(0, logHalf-l.written))]
	_, _ = l.file.Write(head)
	l.written += len(data)
	l.tail = append(l.tail, data[len(head):]...)
	if len(l.tail) > 2*logHalf {
		l.tail = append([]byte(nil), l.tail[len(l.tail)-logHalf:]...)
	}
	return len(data), nil
}

func (l *boundedLog) Close() error {
	tail := l.tail[max(0, len(l.tail)-logHalf):]
	if omitted := l.written - logHalf - len(tail); omitted > 0 {
		fmt.Fprintf(l.file, "\n[%d bytes are left out]\n", omitted)
	}
	_, _ = l.file.Write(tail)
	return l.file.Close()
}
