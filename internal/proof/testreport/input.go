package testreport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

const (
	headSize = 200     // how much of a text is read to tell its encoding
	maxLine  = 4 << 20 // of a longer line of TAP or of other output, the rest is ignored
)

var xmlDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)
})

// decodedReader returns r as UTF-8 without a byte order mark. The size only keeps the buffer of a small text small.
func decodedReader(r io.Reader, size int64) (*bufio.Reader, error) {
	const maxGrowth = 3 // decoding makes at most this many bytes of one
	bufferSize := int(min(headSize+maxGrowth*size, maxLine))
	in := bufio.NewReaderSize(r, bufferSize)
	head, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	charset, err := encodingOf(head)
	if charset == nil {
		return in, err
	}
	return bufio.NewReaderSize(charset.NewDecoder().Reader(in), bufferSize), nil
}

// encodingOf returns the encoding of the text that starts with head, or nil if it needs no decoding.
func encodingOf(head []byte) (encoding.Encoding, error) {
	startsWith := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case startsWith("\xef\xbb\xbf"):
		return unicode.UTF8BOM, nil
	case startsWith("\xff\xfe"), len(head) > 3 && head[0] != 0 && head[1] == 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), nil
	case startsWith("\xfe\xff"), len(head) > 3 && head[0] == 0 && head[1] != 0 && head[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), nil
	}
	declared := xmlDeclaration().FindSubmatch(head)
	if declared == nil {
		return nil, nil
	}
	return namedEncoding(string(declared[1]))
}

// namedEncoding goes through the encodings itself, since the indexes of x/text build their maps at start-up.
func namedEncoding(name string) (encoding.Encoding, error) {
	normal := strings.NewReplacer(" ", "", "-", "", "_", "")
	want := normal.Replace(strings.ToLower(name))
	// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
	if strings.HasPrefix(want, "utf") || strings.HasSuffix(want, "ascii") {
		return nil, nil
	}
	want = strings.NewReplacer("latin1", "iso88591", "cp12", "windows12", "gb2312", "gbk").Replace(want)
	for _, known := range slices.Concat(
		charmap.All, japanese.All, korean.All, simplifiedchinese.All, traditionalchinese.All,
	) {
		if normal.Replace(strings.ToLower(fmt.Sprint(known))) == want {
			return known, nil
		}
	}
	return nil, fmt.Errorf("its encoding %q is unknown; write it as UTF-8", name)
}

// peekLine returns the next line with its end, or as much of it as the buffer takes. It is empty at the end.
func peekLine(in *bufio.Reader) ([]byte, error) {
	// The margin keeps the start of the next line in the buffer, for jestStart.
	const margin = 64
	data, _ := in.Peek(in.Buffered())
	if end := bytes.IndexByte(data, '\n'); end >= 0 && len(data) >= margin {
		return data[:end+1], nil
	}
	data, err := in.Peek(in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return data[:end+1], nil
	}
	return data, nil
}

// lookahead feeds a decoder that reads past the end of its document. The bytes of the last Read stay in the
// buffer, so that release can leave the unused ones to the next reader.
type lookahead struct {
	in   *bufio.Reader
	lent int
}

func (l *lookahead) Read(p []byte) (int, error) {
	l.release(0)
	if _, err := l.in.Peek(1); err != nil {
		return 0, err
	}
	data, _ := l.in.Peek(l.in.Buffered())
	l.lent = copy(p, data)
	return l.lent, nil
}

func (l *lookahead) release(unused int) {
	_, _ = l.in.Discard(max(l.lent-unused, 0)) // these bytes are in the buffer
	l.lent = 0
}

// legalXML leaves out the characters that XML forbids and that runners copy from a test's output all the same,
// raw or as references. As an io.ByteReader, it keeps encoding/xml from reading past the end of the document.
type legalXML struct {
	in      *bufio.Reader
	pending []byte // read and not yet handed on
	scratch [utf8.UTFMax]byte
}

func (x *legalXML) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	next, err := x.ReadByte()
	if err != nil {
		return 0, err
	}
	p[0] = next
	return 1, nil
}

func (x *legalXML) ReadByte() (byte, error) {
	for len(x.pending) == 0 {
		x.pending = x.plainRun()
		if len(x.pending) > 0 {
			break
		}
		r, _, err := x.in.ReadRune()
		if err != nil {
			return 0, err
		}
		if r == '&' {
			r = x.illegalReference()
		}
		switch {
		case r == '\x1b':
			x.pending = utf8.AppendRune(x.scratch[:0], escapeStandIn)
		case isLegalInXML(r):
			x.pending = utf8.AppendRune(x.scratch[:0], r)
		}
	}
	next := x.pending[0]
	x.pending = x.pending[1:]
	return next, nil
}

// plainRun consumes the buffered ASCII that needs no check, at most to the end of a tag.
func (x *legalXML) plainRun() []byte {
	data, _ := x.in.Peek(x.in.Buffered())
	size := 0
	for _, c := range data {
		if c < ' ' && c != '\n' || c >= utf8.RuneSelf || c == '&' {
			break
		}
		size++
		if c == '>' {
			break
		}
	}
	_, _ = x.in.Discard(size) // these bytes are in the buffer
	return data[:size]
}

// illegalReference is called after an ampersand. If a reference to a forbidden character follows, it consumes
// that and returns the character. Otherwise it returns the ampersand.
func (x *legalXML) illegalReference() rune {
	next, _ := x.in.Peek(len("#x0010FFFF;"))
	end := bytes.IndexByte(next, ';')
	if end < 0 || next[0] != '#' {
		return '&'
	}
	digits, base := string(next[1:end]), 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	if err != nil || isLegalInXML(rune(code)) {
		return '&'
	}
	_, _ = x.in.Discard(end + 1) // these bytes are in the buffer
	return rune(code)
}

func isLegalInXML(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && r != 0xFFFE && r != 0xFFFF && utf8.ValidRune(r)
}
