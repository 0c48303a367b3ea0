// Command wordfreq will print the most frequent words of its input.
package main

func main() {}
