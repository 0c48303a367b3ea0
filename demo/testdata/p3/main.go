// Command wordfreq prints the most frequent words of its input.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"wordfreq/rank"
	"wordfreq/words"
)

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range rank.Top(words.Split(string(text)), 3) {
		fmt.Println(entry.Count, entry.Word)
	}
}
