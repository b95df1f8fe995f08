# Requirements on tasks that cannot be seen from outside.
- id: tasks.internal-error
  level: MUST
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#protocol-errors
  asks: A failure inside the server, while it serves a request about tasks, gets -32603.
  why: Clients take a task that still exists for lost.
  unseen: No safe request makes a sound server fail.
- id: tasks.manner
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#behavior-requirements
  asks: The server confirms a task at once, tries to stop a cancelled one, pages long lists and explains its errors.
  why: Clients wait, and cancelled work goes on.
  unseen: No time or length is given, the work is out of sight, and explanations take a reader's judgement.
- id: tasks.limits
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#resource-management
  asks: The rate, number and lifetime of tasks are limited, expired ones are cleared away, and the limits and any lack of isolation are documented.
  why: One client fills the server with tasks.
  unseen: No limits are given, and finding them means flooding the server.
- id: tasks.audit
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#audit-and-logging
  asks: The life of each task is logged with who asked for it, and misuse and load are watched.
  why: Nobody notices a client that guesses task ids.
  unseen: Logs and monitoring are out of sight.
- id: tasks.side-messages
  level: MUST
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#associating-task-related-messages
  asks: Each message that belongs to a task names it in _meta, its progress keeps the original token and ends with it, and its result is what a plain call would have given.
  why: The client cannot tell which task a question or a result is for.
  unseen: Only the server knows which of its messages belong to a task, and what another call would have returned.
- id: tasks.guidance
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  link: basic/utilities/tasks#input-required-status
  asks: A task that needs input says so in its status, tasks/get is answered without a stream where possible, a tool that forbids tasks refuses one, tasks are listed only where requestors can be told apart, and only a client that declares tasks is asked for one.
  why: Clients wait on a task that is waiting for them.
  unseen: It takes a task that is known to need input, knowledge of how the server identifies requestors, or a call that clients are forbidden to make.
