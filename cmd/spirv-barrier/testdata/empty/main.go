// Command empty is the baseline of the start-up benchmark.
package main

func main() {}
