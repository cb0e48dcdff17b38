/** What the planner decides, as plain data. Turning it into a Flink job decides nothing more. */
@NullMarked
package io.catchment.schemas.plan;

import org.jspecify.annotations.NullMarked;
