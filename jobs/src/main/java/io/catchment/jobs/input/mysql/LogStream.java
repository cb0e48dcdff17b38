package io.catchment.jobs.input.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ByteArrayEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.FormatDescriptionEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.RotateEventDataDeserializer;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.connector.mysql.MySqlStreamingChangeEventSourceMetrics;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.cdc.connectors.mysql.debezium.task.MySqlBinlogSplitReadTask;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;

/**
 * One run of Flink CDC's log task. Its events are taken before Debezium sees them, which would pass
 * over a TRUNCATE, a statement that is logged in place of its rows, and the fate of an XA
 * transaction.
 */
final class LogStream extends MySqlBinlogSplitReadTask {
  private static final Duration HEARTBEAT = Duration.ofSeconds(5);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

  /** Is called in the thread of the log's client. */
  interface Listener {
    /** Returns whether to go on. */
    boolean accept(Event event) throws IOException, SQLException, InterruptedException;
  }

  /** The connection to the log has ended; the cause says how. */
  static final class Broken extends IOException {
    private static final long serialVersionUID = 1L;

    Broken(Exception cause) {
      super(cause.getMessage(), cause);
    }
  }

  private final StatefulTaskContext context;
  private final Listener listener;
  private final CompletableFuture<Void> end = new CompletableFuture<>();

  private LogStream(StatefulTaskContext context, MySqlBinlogSplit split, Listener listener) {
    super(
        context.getConnectorConfig(),
        context.getConnection(),
        context.getDispatcher(),
        context.getSignalEventDispatcher(),
        context.getErrorHandler(),
        StatefulTaskContext.getClock(),
        context.getTaskContext(),
        (MySqlStreamingChangeEventSourceMetrics) context.getStreamingChangeEventSourceMetrics(),
        split,
        event -> true);
    this.context = context;
    this.listener = listener;
  }

  /** Returns once the listener has had enough. A failure is the cause of the ExecutionException. */
  static void read(Selection selection, Session session, LogPosition from, Listener listener)
      throws SQLException, InterruptedException, ExecutionException {
    var split =
        new MySqlBinlogSplit(
            selection.host().label(),
            BinlogOffset.ofBinlogFilePosition(from.file(), from.offset()),
            BinlogOffset.ofNonStopping(),
            new ArrayList<>(),
            Cdc.definitions(List.of()),
            0);
    new LogStream(Cdc.context(selection, session, split), split, listener).run();
  }

  private void run() throws InterruptedException, ExecutionException {
    BinaryLogClient client = context.getBinaryLogClient();
    client.setEventDeserializer(undecoded());
    client.setHeartbeatInterval(HEARTBEAT.toMillis());
    client.setSocketFactory(
        () -> {
          var socket = new Socket();
          socket.setSoTimeout((int) LONGEST_SILENCE.toMillis());
          return socket;
        });
    client.registerLifecycleListener(new Endings());
    execute(() -> !end.isDone(), context.getMySqlPartition(), context.getOffsetContext());
    end.get();
  }

  @Override
  protected void handleEvent(MySqlPartition partition, MySqlOffsetContext offset, Event event) {
    try {
      if (!end.isDone() && !listener.accept(event)) {
        end.complete(null);
      }
    } catch (Throwable e) { // the client would log it and go on to the next event
      end.completeExceptionally(e);
    }
  }

  /** Leaves an event as bytes, unless the client itself needs to read it. */
  private static EventDeserializer undecoded() {
    var bytes = new ByteArrayEventDataDeserializer();
    var events =
        new EventDeserializer(
            new EventHeaderV4Deserializer(), bytes, new HashMap<>(), new HashMap<>());
    events.setEventDataDeserializer(
        EventType.FORMAT_DESCRIPTION, new FormatDescriptionEventDataDeserializer());
    events.setEventDataDeserializer(EventType.ROTATE, new RotateEventDataDeserializer());
    events.setEventDataDeserializer(
        EventType.TABLE_MAP,
        new EventDeserializer.EventDataWrapper.Deserializer(in -> new TableMapEventData(), bytes));
    events.setEventDataDeserializer(
        EventType.TRANSACTION_PAYLOAD,
        in -> {
          var unread = new TransactionPayloadEventData();
          unread.setUncompressedEvents(new ArrayList<>());
          return unread;
        });
    return events;
  }

  private final class Endings extends BinaryLogClient.AbstractLifecycleListener {
    @Override
    public void onCommunicationFailure(BinaryLogClient client, Exception cause) {
      end.completeExceptionally(new Broken(cause));
    }

    @Override
    public void onEventDeserializationFailure(BinaryLogClient client, Exception cause) {
      end.completeExceptionally(new Broken(cause));
    }

    @Override
    public void onDisconnect(BinaryLogClient client) {
      end.completeExceptionally(new Broken(new EOFException("the server closed the connection")));
    }
  }
}
