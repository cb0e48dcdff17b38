/** Values of PostgreSQL's time types. */
@NullMarked
package io.catchment.jobs.expr.time;

import org.jspecify.annotations.NullMarked;
