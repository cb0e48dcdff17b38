/** The process that runs Flink SQL. */
@NullMarked
package io.catchment.benchmark.peer;

import org.jspecify.annotations.NullMarked;
