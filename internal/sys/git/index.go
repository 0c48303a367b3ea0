package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"dotclaude/internal/sys/textfile"
)

// indexFile is a checkout's index, as gitformat-index(5) describes it.
type indexFile struct {
	files []indexedFile
	// tree is the id of the tree that a commit of the index would have.
	tree string
	// written is the second in which the index was last written.
	written int64
}

// indexedFile is a tracked file as git last saw it.
type indexedFile struct {
	path string
	blob []byte
	mode uint32
	stat fileStat
}

// fileStat is the part of lstat's answer by which git knows that a file is unchanged, cut to 32 bits as in the index.
type fileStat struct{ changed, changedNanos, modified, modifiedNanos, inode, size uint32 }

func statOf(stat *unix.Stat_t) fileStat {
	return fileStat{
		changed: uint32(stat.Ctim.Sec), changedNanos: uint32(stat.Ctim.Nsec),
		modified: uint32(stat.Mtim.Sec), modifiedNanos: uint32(stat.Mtim.Nsec),
		inode: uint32(stat.Ino), size: uint32(stat.Size),
	}
}

// maxIndexSize is about 2,500 files. With more, git's threads and its file monitor make up for the cost of a process.
const maxIndexSize = 256 << 10

// readIndexFile reads an index whose object ids have idSize bytes. It knows only the plain case: version 2, which
// has no sparse or intended entries, with no conflict, no submodule and nothing staged since git last made its tree.
func readIndexFile(path string, idSize int) (index indexFile, known bool) {
	const signature = "DIRC\x00\x00\x00\x02"
	// The time is read first. If git replaces the file meanwhile, an early time only casts doubt on more files.
	info, err := os.Stat(path)
	if err != nil || info.Size() > maxIndexSize {
		return indexFile{}, false
	}
	data, _ := textfile.ReadFile(path) // git is then asked
	rest, found := bytes.CutPrefix(data, []byte(signature))
	if !found || len(rest) < 4+idSize {
		return indexFile{}, false
	}
	count := binary.BigEndian.Uint32(rest)
	rest = rest[4 : len(rest)-idSize] // it ends in a checksum
	for range count {
		file, size := parseIndexedFile(rest, idSize)
		if size == 0 {
			return indexFile{}, false
		}
		index.files = append(index.files, file)
		rest = rest[size:]
	}
	index.written = info.ModTime().Unix()
	index.tree = rootTree(rest, idSize)
	return index, index.tree != ""
}

// parseIndexedFile reads the entry at the start of data, and returns its size. That is 0 if it is no plain one.
func parseIndexedFile(data []byte, idSize int) (file indexedFile, size int) {
	// An entry is ten numbers, the id, two bytes of flags, and the path, with 1 to 8 zeros to make a multiple of 8.
	const numbers, submodule, stageOrExtended = 10 * 4, 0o160000, 0x70
	pathStart := numbers + idSize + 2
	if len(data) < pathStart {
		return indexedFile{}, 0
	}
	number := func(i int) uint32 { return binary.BigEndian.Uint32(data[4*i:]) }
	path, _, _ := bytes.Cut(data[pathStart:], []byte{0})
	size = (pathStart + len(path) + 8) &^ 7
	if size > len(data) || number(6) == submodule || data[numbers+idSize]&stageOrExtended != 0 {
		return indexedFile{}, 0
	}
	stat := fileStat{
		changed: number(0), changedNanos: number(1), modified: number(2), modifiedNanos: number(3),
		inode: number(5), size: number(9),
	}
	return indexedFile{path: string(path), blob: data[numbers : numbers+idSize], mode: number(6), stat: stat}, size
}

// rootTree returns the id of the top tree from the index's extensions, or "".
func rootTree(extensions []byte, idSize int) string {
	tree := ""
	for len(extensions) >= 8 {
		name := string(extensions[:4])
		size := binary.BigEndian.Uint32(extensions[4:])
		extensions = extensions[8:]
		// One whose name starts in lower case changes what the entries mean, as in a split index.
		if name[0] < 'A' || name[0] > 'Z' || int64(size) > int64(len(extensions)) {
			return ""
		}
		if name == "TREE" {
			// NUL <entries> SP <subtrees> LF <id>. Staging a file sets <entries> to -1.
			counts, id, _ := bytes.Cut(extensions[:size], []byte("\n"))
			if !strings.HasPrefix(string(counts), "\x00-") && len(id) >= idSize {
				tree = hex.EncodeToString(id[:idSize])
			}
		}
		extensions = extensions[size:]
	}
	return tree
}
