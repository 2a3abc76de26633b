// Package bench measures the built program: against its peers on repositories that the caller
// names, and on generated trees. It has only benchmarks, and `make bench` runs them.
package bench
