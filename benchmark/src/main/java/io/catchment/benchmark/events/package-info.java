/** Seeded histories of tables, written as Debezium JSON. */
@NullMarked
package io.catchment.benchmark.events;

import org.jspecify.annotations.NullMarked;
