- id: tasks.errors
  level: MUST
  harm: edge
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#protocol-errors
  asks: An unknown task or cursor, and cancelling a task that has ended, get -32602.
  why: Clients cannot tell their own mistake, or an expired task, from a failure or a success.
- id: tasks.lifecycle
  level: MUST
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#task-status-lifecycle
  asks: A task has a unique id, starts as working, has ended when its result or cancellation is answered, and then never changes.
  why: Clients go by the id and the status to tell when, and whose, work is done.
- id: tasks.related
  level: MUST
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#associating-task-related-messages
  asks: The response to tasks/result names its task in _meta.
  why: Clients cannot tell which task the result belongs to.
- id: tasks.listed
  level: MUST
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#task-listing
  asks: A task that tasks/get finds is also in tasks/list.
  why: A client that reconnects cannot find its work again.
# The specification says MUST for these two, but also forbids clients to send such calls.
- id: tasks.required
  level: ROBUST
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#tool-level-negotiation
  asks: A plain call of a tool that must run as a task gets -32601 or -32600.
  why: The client does not learn that it has to ask for a task.
- id: tasks.ignored
  level: ROBUST
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#task-support-and-handling
  asks: A server that does not declare tasks ignores a request for one, and serves the call.
  why: A client that always asks for tasks cannot call any tool.
- id: tasks.timestamps
  level: MUST
  harm: edge
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#ttl-and-resource-management
  asks: A task's times are in ISO 8601.
  why: Clients cannot tell when the task expires.
- id: tasks.id-entropy
  level: MUST
  harm: exposure
  since: 2025-11-25
  until: 2025-11-25
  over: [http]
  link: basic/utilities/tasks#task-isolation-and-access-control
  asks: A task that is tied to no user or session has an id that cannot be guessed. The runner wants 11 characters or more.
  why: Anyone can read or cancel another's task.
- id: tasks.status-message
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#task-execution-errors
  asks: A failed task has a statusMessage.
  why: The user sees that it failed, but not why.
- id: tasks.no-related
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#associating-task-related-messages
  asks: Replies and notifications that name a task themselves do not repeat it in _meta.
  why: Clients may route the message to the task instead of the caller.
- id: tasks.isolation
  level: MUST
  harm: exposure
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#task-isolation-and-access-control
  asks: Where there is authorization, a task can be read, listed and cancelled only by whoever created it.
  why: One user reads or cancels another's work.
