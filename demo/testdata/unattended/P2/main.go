// Command wordfreq prints the most frequent words of its input.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"wordfreq/rank"
	"wordfreq/stop"
	"wordfreq/words"
)

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	counted := slices.DeleteFunc(words.Split(string(text)), stop.Is)
	for _, entry := range rank.Top(counted, 3) {
		fmt.Println(entry.Count, entry.Word)
	}
}
