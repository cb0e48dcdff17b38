/** The Flink job: its operators, and the wiring of a plan into them. */
@NullMarked
package io.catchment.jobs.flow;

import org.jspecify.annotations.NullMarked;
