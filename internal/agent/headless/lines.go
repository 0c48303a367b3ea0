package headless

import "bytes"

// maxLine is the longest line that a watcher is given. A host's longer ones carry a tool's output, which none needs.
const maxLine = 4 << 20

// lineWriter hands what is written to it on in lines.
type lineWriter struct {
	take    func([]byte)
	pending []byte
	tooLong bool
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.tooLong = w.tooLong || len(w.pending)+len(piece) > maxLine
		if !w.tooLong {
			w.pending = append(w.pending, piece...)
		}
		if bytes.HasSuffix(piece, []byte("\n")) {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 && !w.tooLong {
		w.take(bytes.TrimRight(w.pending, "\r\n"))
	}
	w.pending = nil
	w.tooLong = false
}
