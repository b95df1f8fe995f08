# What SEP-2663 asks of a server.
- id: tasks-extension.declared
  level: MUST
  harm: outage
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  from: result.type
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#capability-negotiation
  asks: Only a request that itself declares the extension gets a task.
  why: A client that does not know tasks gets no result, and cannot tell why.
- id: tasks-extension.required
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#capability-negotiation
  asks: A call that can be served only as a task, and does not declare the extension, gets -32021 with the extension under requiredCapabilities.
  why: The client does not learn what it would have to declare.
- id: tasks-extension.capability
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#protocol-errors
  asks: A request about tasks that does not declare the extension gets -32021. That goes for tasks/get, tasks/update, tasks/cancel and a subscription to tasks.
  why: Clients come to rely on what other servers refuse, or do not learn what they lack.
- id: tasks-extension.result-type
  level: MUST
  harm: outage
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#polymorphic-results
  asks: A new task has the resultType task, and nothing else has it. The results of tasks/get, tasks/update and tasks/cancel have complete.
  why: Clients take a task for a result, or a result for a new task.
- id: tasks-extension.shape
  level: MUST
  harm: outage
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#tasks
  asks: A task has an id, a known status, two times in ISO 8601 and ttlMs. From tasks/get it also has the questions, the result or the error that go with its status.
  why: Clients cannot read the task, or find nothing in one that has ended.
- id: tasks-extension.durable
  level: MUST
  harm: outage
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-creation
  asks: From the moment that a task is handed out, tasks/get finds it. The runner asks this until the task has ended or its ttlMs has run out.
  why: The client gives up work that is running, and never gets its result.
- id: tasks-extension.status
  level: MUST
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-polling
  asks: A task has an id of its own, tasks/get describes the task that was asked for, and one that has ended keeps its status.
  why: Clients go by the id and the status to tell when, and whose, work is done.
- id: tasks-extension.failed
  level: MUST
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-execution-errors
  asks: A task has failed if, and only if, its call ended in a JSON-RPC error. A result with isError makes it completed.
  why: The model does not get to see an error that it could mend, or takes a crash for a result.
- id: tasks-extension.status-message
  level: SHOULD
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-execution-errors
  asks: A failed task has a statusMessage.
  why: The user sees that it failed, but not why.
- id: tasks-extension.input
  level: MUST
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-polling
  asks: A task that waits for input has the status input_required, and lists each question that is still open.
  why: The task waits for an answer that the client does not know it should give.
- id: tasks-extension.input-keys
  level: MUST
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-update-requests
  asks: Within a task, the key of a question is never used for another.
  why: Clients skip a key that they have answered, so the task waits for ever.
- id: tasks-extension.stale-input
  level: SHOULD
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-update-requests
  asks: An answer under a key that is not open is ignored.
  why: A client that repeats an answer after a lost connection breaks its task.
- id: tasks-extension.ack
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-cancellation
  asks: For a task that the server knows, tasks/update and tasks/cancel get an empty result.
  why: The user is told of an error although nothing is wrong, or the client trusts a state that it should have polled for.
- id: tasks-extension.unknown
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#protocol-errors
  asks: For a task that the server does not know, tasks/get gets -32602.
  why: Clients cannot tell an expired task from a failure of the server, and go on polling.
- id: tasks-extension.unknown-change
  level: SHOULD
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#protocol-errors
  asks: For a task that the server does not know, tasks/update and tasks/cancel get -32602.
  why: The client believes that its answer or its cancellation has arrived.
- id: tasks-extension.quiet
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-status-notifications
  asks: A subscription to tasks carries no progress and no log messages.
  why: Clients get messages that they cannot place.
# The extension adds the header, and the core protocol says what to do when one disagrees with the body.
- id: tasks-extension.routing-header
  level: MUST
  harm: exposure
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  over: [http]
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#streamable-http-routing-headers
  asks: A request whose Mcp-Name header is not its taskId is refused with -32020.
  why: A gateway checks or routes by one task while the server acts on another.
- id: tasks-extension.removed
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#backward-compatibility
  asks: The method tasks/result, which the extension drops, gets -32601.
  why: A client of the older design blocks on a method that no longer exists.
- id: tasks-extension.no-list
  level: ROBUST
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#security-implications
  asks: The method tasks/list, which the extension drops, gets -32601.
  why: Without sessions, a list can show one caller the tasks of another.
- id: tasks-extension.old-parameter
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#backward-compatibility
  asks: The task parameter of 2025-11-25 is ignored.
  why: A client that still sends it cannot call the tool.
- id: tasks-extension.old-capability
  level: MUST
  harm: edge
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#backward-compatibility
  asks: The tasks capability of 2025-11-25 is not declared beside the extension.
  why: Clients ask for tasks in a way that the server no longer serves.
- id: tasks-extension.old-revision
  level: MUST
  harm: edge
  since: 2025-11-25
  until: 2025-11-25
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#backward-compatibility
  asks: In 2025-11-25, declaring the tasks extension does not turn a call into a task.
  why: The client gets a reply that its revision does not define.
- id: tasks-extension.id-entropy
  level: MUST
  harm: exposure
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  over: [http]
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#security-implications
  asks: The id of a task cannot be guessed. The runner wants 11 characters or more, and that two ids differ in more than four.
  why: Anyone can read, answer or cancel another's task.
- id: tasks-extension.isolation
  level: MUST
  harm: exposure
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#security-implications
  asks: Where there is authorization, a task can be read, answered and cancelled only by a user who may.
  why: One user reads, answers or cancels another's work.
- id: tasks-extension.same-result
  level: MUST
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-execution-errors
  asks: A task ends with just the result or the error that the call would have had without it.
  why: A tool behaves differently from one client to the next.
  unseen: Two calls of a tool may rightly differ. A scenario with a golden shows it for a tool whose result is known.
- id: tasks-extension.internal-error
  level: MUST
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#protocol-errors
  asks: A failure inside the server, while it serves a request about tasks, gets -32603.
  why: Clients take a task that still exists for lost.
  unseen: No safe request makes a sound server fail.
- id: tasks-extension.manner
  level: SHOULD
  since: 2026-07-28
  extension: io.modelcontextprotocol/tasks
  link: https://modelcontextprotocol.io/seps/2663-tasks-extension#task-creation
  asks: What a call needs before it can begin is asked for before the task is made, and errors about tasks explain themselves.
  why: A task is made only to wait, and users cannot tell what went wrong.
  unseen: Only the server knows what a call needs before it can begin, and explanations take a reader's judgement.
