package markdown

// maxCells bounds the table of commonSubsequence. Beyond it, all between the first and last difference is unmatched.
const maxCells = 8 << 20

// unmatched reports for each of the words whether the other text lacks it at that place.
func unmatched(words, other []string) []bool {
	start := 0
	for start < min(len(words), len(other)) && words[start] == other[start] {
		start++
	}
	end, otherEnd := len(words), len(other)
	for end > start && otherEnd > start && words[end-1] == other[otherEnd-1] {
		end--
		otherEnd--
	}
	lacks := make([]bool, len(words))
	for i := start; i < end; i++ {
		lacks[i] = true
	}
	if (end-start)*(otherEnd-start) > maxCells {
		return lacks
	}
	for _, i := range commonSubsequence(words[start:end], other[start:otherEnd]) {
		lacks[start+i] = false
	}
	bridgeGaps(lacks)
	return lacks
}

// commonSubsequence returns the indices in a of a longest subsequence that b has too.
func commonSubsequence(a, b []string) []int {
	// longest[i*width+j] is the length for a[i:] and b[j:]. maxCells keeps it within 16 bits.
	width := len(b) + 1
	longest := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				longest[i*width+j] = longest[(i+1)*width+j+1] + 1
			} else {
				longest[i*width+j] = max(longest[(i+1)*width+j], longest[i*width+j+1])
			}
		}
	}
	var indices []int
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			indices = append(indices, i)
			i++
			j++
		case longest[(i+1)*width+j] >= longest[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	return indices
}

// bridgeGaps also marks a word or two between marked ones. In a rewritten sentence, those match only by chance.
func bridgeGaps(lacks []bool) {
	const longestGap = 2
	previous := -1
	for i, marked := range lacks {
		if !marked {
			continue
		}
		if previous >= 0 && i-previous-1 <= longestGap {
			for j := previous + 1; j < i; j++ {
				lacks[j] = true
			}
		}
		previous = i
	}
}
