/**
 * The {@code postgres} input: a snapshot of each table, then the write-ahead log.
 *
 * <p>Flink CDC's incremental source hands out the splits, keeps them in checkpoints and says when
 * the slot may be confirmed. Rows are fetched here, as PostgreSQL's own text in both phases. CDC's
 * fetchers convert them through Debezium, which changes some values and passes over changes by
 * their own LSN, although only commits are in order in the log.
 */
@NullMarked
package io.catchment.jobs.input.postgres;

import org.jspecify.annotations.NullMarked;
