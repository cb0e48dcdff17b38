/** Parses, validates and types SQL with Calcite, and gives it to the planner as plain data. */
@NullMarked
package io.catchment.jobs.sql;

import org.jspecify.annotations.NullMarked;
