/** Values of PostgreSQL's number types. */
@NullMarked
package io.catchment.jobs.expr.number;

import org.jspecify.annotations.NullMarked;
