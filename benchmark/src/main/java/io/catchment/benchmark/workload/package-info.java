/** What is measured: events, and the same question in the words of each contender. */
@NullMarked
package io.catchment.benchmark.workload;

import org.jspecify.annotations.NullMarked;
