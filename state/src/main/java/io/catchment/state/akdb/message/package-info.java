/** What the holders of an entity have been told, what waits, and what people have accepted. */
@NullMarked
package io.catchment.state.akdb.message;

import org.jspecify.annotations.NullMarked;
