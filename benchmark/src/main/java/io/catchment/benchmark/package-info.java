/** Workloads that measure the real job, from Debezium JSON in to committed output. */
@NullMarked
package io.catchment.benchmark;

import org.jspecify.annotations.NullMarked;
