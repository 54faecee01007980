---@meta
-- Written by scripts/generate from tree/kinds.lua. For editors only, and never loaded.
--
-- A constructor is called as `bt.Kind(...)`, `bt.Kind.Create(...)` or `bt.Kind:Create(...)`. Each is
-- a union of those forms, since the arguments of a callable class would go unchecked.

---@alias tickwood.new.Action
---| fun(name: string?, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node
---| fun(fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node
---| {Create: fun(name: string?, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}
---| {Create: fun(fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}
---| {Create: fun(self: table, name: string?, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}
---| {Create: fun(self: table, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}

---@alias tickwood.new.Do
---| fun(name: string?, fn: tickwood.Callback): tickwood.Node
---| fun(fn: tickwood.Callback): tickwood.Node
---| {Create: fun(name: string?, fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(self: table, name: string?, fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(self: table, fn: tickwood.Callback): tickwood.Node}

---@alias tickwood.new.Condition
---| fun(name: string?, fn: tickwood.Callback): tickwood.Node
---| fun(fn: tickwood.Callback): tickwood.Node
---| {Create: fun(name: string?, fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(self: table, name: string?, fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(self: table, fn: tickwood.Callback): tickwood.Node}

---@alias tickwood.new.Coroutine
---| fun(name: string?, fn: tickwood.Callback): tickwood.Node
---| fun(fn: tickwood.Callback): tickwood.Node
---| {Create: fun(name: string?, fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(self: table, name: string?, fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(self: table, fn: tickwood.Callback): tickwood.Node}

---@alias tickwood.new.Check
---| fun(expression: string): tickwood.Node
---| {Create: fun(expression: string): tickwood.Node}
---| {Create: fun(self: table, expression: string): tickwood.Node}

---@alias tickwood.new.Set
---| fun(key: string, value?: any): tickwood.Node
---| {Create: fun(key: string, value?: any): tickwood.Node}
---| {Create: fun(self: table, key: string, value?: any): tickwood.Node}

---@alias tickwood.new.Compute
---| fun(key: string, expression: string): tickwood.Node
---| {Create: fun(key: string, expression: string): tickwood.Node}
---| {Create: fun(self: table, key: string, expression: string): tickwood.Node}

---@alias tickwood.new.PickBest
---| fun(list: (string|fun(actor: any, bb: tickwood.Blackboard): any), key: string, score: (string|fun(actor: any, bb: tickwood.Blackboard, item: any): (number|false)?)): tickwood.Node
---| {Create: fun(list: (string|fun(actor: any, bb: tickwood.Blackboard): any), key: string, score: (string|fun(actor: any, bb: tickwood.Blackboard, item: any): (number|false)?)): tickwood.Node}
---| {Create: fun(self: table, list: (string|fun(actor: any, bb: tickwood.Blackboard): any), key: string, score: (string|fun(actor: any, bb: tickwood.Blackboard, item: any): (number|false)?)): tickwood.Node}

---@alias tickwood.new.Wait
---| fun(seconds: tickwood.Seconds): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds): tickwood.Node}

---@alias tickwood.new.WaitFor
---| fun(event: string, key?: string): tickwood.Node
---| {Create: fun(event: string, key?: string): tickwood.Node}
---| {Create: fun(self: table, event: string, key?: string): tickwood.Node}

---@alias tickwood.new.Received
---| fun(event: string, key?: string): tickwood.Node
---| {Create: fun(event: string, key?: string): tickwood.Node}
---| {Create: fun(self: table, event: string, key?: string): tickwood.Node}

---@class tickwood.AsyncOptions
---@field key? string Stores the value that `done` is given.

---@alias tickwood.new.Async
---| fun(name: string?, fn: (fun(actor: any, bb: tickwood.Blackboard, done: fun(ok: any, value?: any)): any), options?: tickwood.AsyncOptions): tickwood.Node
---| fun(fn: (fun(actor: any, bb: tickwood.Blackboard, done: fun(ok: any, value?: any)): any), options?: tickwood.AsyncOptions): tickwood.Node
---| {Create: fun(name: string?, fn: (fun(actor: any, bb: tickwood.Blackboard, done: fun(ok: any, value?: any)): any), options?: tickwood.AsyncOptions): tickwood.Node}
---| {Create: fun(fn: (fun(actor: any, bb: tickwood.Blackboard, done: fun(ok: any, value?: any)): any), options?: tickwood.AsyncOptions): tickwood.Node}
---| {Create: fun(self: table, name: string?, fn: (fun(actor: any, bb: tickwood.Blackboard, done: fun(ok: any, value?: any)): any), options?: tickwood.AsyncOptions): tickwood.Node}
---| {Create: fun(self: table, fn: (fun(actor: any, bb: tickwood.Blackboard, done: fun(ok: any, value?: any)): any), options?: tickwood.AsyncOptions): tickwood.Node}

---@alias tickwood.new.Subtree
---| fun(name: string?, which: (string|fun(actor: any, bb: tickwood.Blackboard): any), trees?: table<string, tickwood.Node>): tickwood.Node
---| fun(which: (string|fun(actor: any, bb: tickwood.Blackboard): any), trees?: table<string, tickwood.Node>): tickwood.Node
---| {Create: fun(name: string?, which: (string|fun(actor: any, bb: tickwood.Blackboard): any), trees?: table<string, tickwood.Node>): tickwood.Node}
---| {Create: fun(which: (string|fun(actor: any, bb: tickwood.Blackboard): any), trees?: table<string, tickwood.Node>): tickwood.Node}
---| {Create: fun(self: table, name: string?, which: (string|fun(actor: any, bb: tickwood.Blackboard): any), trees?: table<string, tickwood.Node>): tickwood.Node}
---| {Create: fun(self: table, which: (string|fun(actor: any, bb: tickwood.Blackboard): any), trees?: table<string, tickwood.Node>): tickwood.Node}

---@alias tickwood.new.Succeed
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@alias tickwood.new.Fail
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@alias tickwood.new.Idle
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@class tickwood.SequencerOptions: tickwood.CompositeOptions
---@field step? boolean One child a tick.
---@field resume_after_failure? boolean The next run begins at the child that failed.
---@field resume_after_halt? boolean The next run begins at the child that was halted.

---@alias tickwood.new.Sequencer
---| fun(name?: string, options?: tickwood.SequencerOptions): tickwood.Node
---| fun(options: tickwood.SequencerOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.SequencerOptions): tickwood.Node}
---| {Create: fun(options: tickwood.SequencerOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.SequencerOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.SequencerOptions): tickwood.Node}

---@class tickwood.SelectorOptions: tickwood.CompositeOptions
---@field fallback? boolean With false, the first eligible child is final.

---@alias tickwood.new.Selector
---| fun(name?: string, options?: tickwood.SelectorOptions): tickwood.Node
---| fun(options: tickwood.SelectorOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.SelectorOptions): tickwood.Node}
---| {Create: fun(options: tickwood.SelectorOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.SelectorOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.SelectorOptions): tickwood.Node}

---@alias tickwood.new.ReactiveSequencer
---| fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node
---| fun(options: tickwood.CompositeOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(options: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.CompositeOptions): tickwood.Node}

---@class tickwood.ReactiveSelectorOptions: tickwood.CompositeOptions
---@field fallback? boolean With false, the first eligible child is final.

---@alias tickwood.new.ReactiveSelector
---| fun(name?: string, options?: tickwood.ReactiveSelectorOptions): tickwood.Node
---| fun(options: tickwood.ReactiveSelectorOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.ReactiveSelectorOptions): tickwood.Node}
---| {Create: fun(options: tickwood.ReactiveSelectorOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.ReactiveSelectorOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.ReactiveSelectorOptions): tickwood.Node}

---@class tickwood.PrioritySelectorOptions: tickwood.CompositeOptions
---@field fallback? boolean With false, the first eligible child is final.
---@field reactive? boolean Scores on every tick, and pre-empts.
---@field stickiness? tickwood.Number Is added to the running child's score.
---@field min_time? tickwood.Seconds For this long, a child that has started is not outscored.

---@alias tickwood.new.PrioritySelector
---| fun(name?: string, options?: tickwood.PrioritySelectorOptions): tickwood.Node
---| fun(options: tickwood.PrioritySelectorOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.PrioritySelectorOptions): tickwood.Node}
---| {Create: fun(options: tickwood.PrioritySelectorOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.PrioritySelectorOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.PrioritySelectorOptions): tickwood.Node}

---@class tickwood.RandomSelectorOptions: tickwood.CompositeOptions
---@field fallback? boolean With false, the first eligible child is final.

---@alias tickwood.new.RandomSelector
---| fun(name?: string, options?: tickwood.RandomSelectorOptions): tickwood.Node
---| fun(options: tickwood.RandomSelectorOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.RandomSelectorOptions): tickwood.Node}
---| {Create: fun(options: tickwood.RandomSelectorOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.RandomSelectorOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.RandomSelectorOptions): tickwood.Node}

---@alias tickwood.new.RandomSequencer
---| fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node
---| fun(options: tickwood.CompositeOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(options: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.CompositeOptions): tickwood.Node}

---@class tickwood.OnOffSelectorOptions: tickwood.CompositeOptions
---@field fallback? boolean With false, the first eligible child is final.

---@alias tickwood.new.OnOffSelector
---| fun(name?: string, options?: tickwood.OnOffSelectorOptions): tickwood.Node
---| fun(options: tickwood.OnOffSelectorOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.OnOffSelectorOptions): tickwood.Node}
---| {Create: fun(options: tickwood.OnOffSelectorOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.OnOffSelectorOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.OnOffSelectorOptions): tickwood.Node}

---@class tickwood.LoopSequencerOptions: tickwood.CompositeOptions
---@field step? boolean One child a tick.

---@alias tickwood.new.LoopSequencer
---| fun(name?: string, options?: tickwood.LoopSequencerOptions): tickwood.Node
---| fun(options: tickwood.LoopSequencerOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.LoopSequencerOptions): tickwood.Node}
---| {Create: fun(options: tickwood.LoopSequencerOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.LoopSequencerOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.LoopSequencerOptions): tickwood.Node}

---@class tickwood.ParallelOptions: tickwood.CompositeOptions
---@field succeed? tickwood.Number|"all" How many must succeed; by default all.
---@field fail? tickwood.Number|"all" How many must fail; by default 1.

---@alias tickwood.new.Parallel
---| fun(name?: string, options?: tickwood.ParallelOptions): tickwood.Node
---| fun(options: tickwood.ParallelOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.ParallelOptions): tickwood.Node}
---| {Create: fun(options: tickwood.ParallelOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.ParallelOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.ParallelOptions): tickwood.Node}

---@alias tickwood.new.Race
---| fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node
---| fun(options: tickwood.CompositeOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(options: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.CompositeOptions): tickwood.Node}

---@alias tickwood.new.StateMachine
---| fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node
---| fun(options: tickwood.CompositeOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(options: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.CompositeOptions): tickwood.Node}

---@alias tickwood.new.Decorator
---| fun(test: tickwood.Test): tickwood.Node
---| {Create: fun(test: tickwood.Test): tickwood.Node}
---| {Create: fun(self: table, test: tickwood.Test): tickwood.Node}

---@alias tickwood.new.Inverter
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@alias tickwood.new.AlwaysSucceeder
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@alias tickwood.new.AlwaysFailer
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@class tickwood.RepeaterOptions: tickwood.CompositeOptions
---@field stop_on_failure? boolean A pass that fails ends it.

---@alias tickwood.new.Repeater
---| fun(n?: tickwood.Number, options?: tickwood.RepeaterOptions): tickwood.Node
---| fun(options: tickwood.RepeaterOptions): tickwood.Node
---| {Create: fun(n?: tickwood.Number, options?: tickwood.RepeaterOptions): tickwood.Node}
---| {Create: fun(options: tickwood.RepeaterOptions): tickwood.Node}
---| {Create: fun(self: table, n?: tickwood.Number, options?: tickwood.RepeaterOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.RepeaterOptions): tickwood.Node}

---@alias tickwood.new.Retry
---| fun(n?: tickwood.Number): tickwood.Node
---| {Create: fun(n?: tickwood.Number): tickwood.Node}
---| {Create: fun(self: table, n?: tickwood.Number): tickwood.Node}

---@alias tickwood.new.UntilFailure
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@alias tickwood.new.Timeout
---| fun(seconds: tickwood.Seconds): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds): tickwood.Node}

---@alias tickwood.new.Delay
---| fun(seconds: tickwood.Seconds): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds): tickwood.Node}

---@class tickwood.CooldownOptions: tickwood.CompositeOptions
---@field after? "success"|"any" With "any", a failure or a halt starts it too.

---@alias tickwood.new.Cooldown
---| fun(seconds: tickwood.Seconds, options?: tickwood.CooldownOptions): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds, options?: tickwood.CooldownOptions): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds, options?: tickwood.CooldownOptions): tickwood.Node}

---@alias tickwood.new.Limiter
---| fun(n: tickwood.Number): tickwood.Node
---| {Create: fun(n: tickwood.Number): tickwood.Node}
---| {Create: fun(self: table, n: tickwood.Number): tickwood.Node}

---@class tickwood.ServiceOptions: tickwood.CompositeOptions
---@field spread? boolean The first call comes at a drawn time within the first period.

---@alias tickwood.new.Service
---| fun(seconds: tickwood.Seconds, fn: tickwood.Callback, options?: tickwood.ServiceOptions): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds, fn: tickwood.Callback, options?: tickwood.ServiceOptions): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds, fn: tickwood.Callback, options?: tickwood.ServiceOptions): tickwood.Node}

---@alias tickwood.new.Hold
---| fun(acquire: (fun(actor: any, bb: tickwood.Blackboard): any), release: fun(actor: any, bb: tickwood.Blackboard, claim: any, outcome: tickwood.Outcome)): tickwood.Node
---| {Create: fun(acquire: (fun(actor: any, bb: tickwood.Blackboard): any), release: fun(actor: any, bb: tickwood.Blackboard, claim: any, outcome: tickwood.Outcome)): tickwood.Node}
---| {Create: fun(self: table, acquire: (fun(actor: any, bb: tickwood.Blackboard): any), release: fun(actor: any, bb: tickwood.Blackboard, claim: any, outcome: tickwood.Outcome)): tickwood.Node}

---@alias tickwood.new.Catch
---| fun(fn?: userdata|fun(actor: any, bb: tickwood.Blackboard, message: string)): tickwood.Node
---| {Create: fun(fn?: userdata|fun(actor: any, bb: tickwood.Blackboard, message: string)): tickwood.Node}
---| {Create: fun(self: table, fn?: userdata|fun(actor: any, bb: tickwood.Blackboard, message: string)): tickwood.Node}

---@class tickwood.ScopeOptions: tickwood.CompositeOptions
---@field unmapped? "private"|"inherit"|"share" What becomes of the other keys.

---@alias tickwood.new.Scope
---| fun(mapping?: table<string, string>, options?: tickwood.ScopeOptions): tickwood.Node
---| {Create: fun(mapping?: table<string, string>, options?: tickwood.ScopeOptions): tickwood.Node}
---| {Create: fun(self: table, mapping?: table<string, string>, options?: tickwood.ScopeOptions): tickwood.Node}

---@class tickwood.ForEachOptions
---@field resume_after_halt? boolean Goes on with the item that was interrupted.

---@alias tickwood.new.ForEach
---| fun(list_key: string, item_key: string, options?: tickwood.ForEachOptions): tickwood.Node
---| {Create: fun(list_key: string, item_key: string, options?: tickwood.ForEachOptions): tickwood.Node}
---| {Create: fun(self: table, list_key: string, item_key: string, options?: tickwood.ForEachOptions): tickwood.Node}

---@alias tickwood.new.Method
---| fun(name: string): tickwood.Node
---| {Create: fun(name: string): tickwood.Node}
---| {Create: fun(self: table, name: string): tickwood.Node}

---@class tickwood.Constructors
---@field Action tickwood.new.Action Answers true, false or a status; or has `start`, `tick` and `stop` hooks.
---@field Do tickwood.new.Do Calls the function, and succeeds.
---@field Condition tickwood.new.Condition Succeeds if the result is truthy.
---@field Coroutine tickwood.new.Coroutine Runs the function across ticks.
---@field Check tickwood.new.Check A condition, such as "hp < 25".
---@field Set tickwood.new.Set Stores the value, and succeeds.
---@field Compute tickwood.new.Compute Stores the expression's value, and succeeds.
---@field PickBest tickwood.new.PickBest Stores the list's item that scores highest; fails if there is none.
---@field Wait tickwood.new.Wait Succeeds once the time has passed.
---@field WaitFor tickwood.new.WaitFor Runs until the event is seen.
---@field Received tickwood.new.Received Succeeds if the event is visible in this tick.
---@field Async tickwood.new.Async Calls the function, and sleeps until that calls `done`.
---@field Subtree tickwood.new.Subtree Runs the tree that `which` gives when it starts.
---@field Succeed tickwood.new.Succeed Always succeeds.
---@field Fail tickwood.new.Fail Always fails.
---@field Idle tickwood.new.Idle Runs until it is halted.
---@field Sequencer tickwood.new.Sequencer Children in order, until one fails.
---@field Selector tickwood.new.Selector Children in order, until one succeeds.
---@field ReactiveSequencer tickwood.new.ReactiveSequencer Starts at the first child on every tick.
---@field ReactiveSelector tickwood.new.ReactiveSelector Lets an earlier child take over on any tick.
---@field PrioritySelector tickwood.new.PrioritySelector A Selector ordered by Priority.
---@field RandomSelector tickwood.new.RandomSelector A Selector in an order drawn by Weight.
---@field RandomSequencer tickwood.new.RandomSequencer A Sequencer in an order drawn by Weight.
---@field OnOffSelector tickwood.new.OnOffSelector Picks a child that it has not run yet.
---@field LoopSequencer tickwood.new.LoopSequencer A Sequencer that goes round until a child fails.
---@field Parallel tickwood.new.Parallel Ticks all its children.
---@field Race tickwood.new.Race Ends with the first child to finish.
---@field StateMachine tickwood.new.StateMachine Runs one state at a time, as its transitions say.
---@field Decorator tickwood.new.Decorator Runs the child while the test holds.
---@field Inverter tickwood.new.Inverter Swaps success and failure.
---@field AlwaysSucceeder tickwood.new.AlwaysSucceeder Turns failure into success.
---@field AlwaysFailer tickwood.new.AlwaysFailer Turns success into failure.
---@field Repeater tickwood.new.Repeater Runs the child `n` times, or for ever.
---@field Retry tickwood.new.Retry Makes up to `n` attempts.
---@field UntilFailure tickwood.new.UntilFailure Repeats until the child fails, then succeeds.
---@field Timeout tickwood.new.Timeout Halts the child at the deadline, and fails.
---@field Delay tickwood.new.Delay Waits, then runs the child.
---@field Cooldown tickwood.new.Cooldown Fails for a time after the child succeeds.
---@field Limiter tickwood.new.Limiter Lets the child succeed `n` times in the agent's life.
---@field Service tickwood.new.Service Calls the function at intervals, before the child.
---@field Hold tickwood.new.Hold Acquires a claim before the child starts, and releases it afterwards.
---@field Catch tickwood.new.Catch Turns an error below it into failure.
---@field Scope tickwood.new.Scope Gives the child a private blackboard.
---@field ForEach tickwood.new.ForEach Runs the child for each item of a list.
---@field Method tickwood.new.Method An Action that calls the actor's method of that name.
---@field Sequence tickwood.new.Sequencer Another name for Sequencer.
