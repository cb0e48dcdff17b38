/** Values of PostgreSQL's array types. */
@NullMarked
package io.catchment.jobs.expr.array;

import org.jspecify.annotations.NullMarked;
