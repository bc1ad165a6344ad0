// Package faulty tests the harness. Its tests plant one fault at a time in a
// correct driver, each a mistake that gateways have made, and check that the
// built-in suite and the fuzzer find it.
package faulty
