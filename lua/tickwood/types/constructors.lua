---@meta
-- For editors only, and never loaded: the constructors' arguments.
--
-- A constructor is called as `bt.Kind(...)`, `bt.Kind.Create(...)` or `bt.Kind:Create(...)`. Each is
-- a union of those forms, since the arguments of a callable class would go unchecked.

---@class tickwood.Hooks
---@field start? fun(actor: any, bb: tickwood.Blackboard): any Returns the run's state.
---@field tick? fun(actor: any, bb: tickwood.Blackboard, dt: number, state: any): tickwood.Answer
---@field stop? fun(actor: any, bb: tickwood.Blackboard, outcome: tickwood.Outcome, state: any)
---@field resume? fun(actor: any, bb: tickwood.Blackboard, state: any): any Stands for `start` after a Restore.

---@class tickwood.CompositeOptions
---@field [integer] tickwood.Child

---@class tickwood.LoopOptions: tickwood.CompositeOptions
---@field step? boolean One child a tick.

---@class tickwood.SequencerOptions: tickwood.LoopOptions
---@field resume_after_failure? boolean
---@field resume_after_halt? boolean

---@class tickwood.SelectorOptions: tickwood.CompositeOptions
---@field fallback? boolean With false, the first eligible child is final.

---@class tickwood.PriorityOptions: tickwood.SelectorOptions
---@field reactive? boolean Scores on every tick, and pre-empts.

---@class tickwood.ParallelOptions: tickwood.CompositeOptions
---@field succeed? tickwood.Number|"all" How many must succeed; by default all.
---@field fail? tickwood.Number|"all" How many must fail; by default 1.

---@class tickwood.StateOptions
---@field final? boolean Its result ends the machine.

---@class tickwood.RepeaterOptions: tickwood.CompositeOptions
---@field stop_on_failure? boolean

---@class tickwood.CooldownOptions: tickwood.CompositeOptions
---@field after? "success"|"any" With "any", a failure or a halt starts it too.

---@class tickwood.ForEachOptions
---@field resume_after_halt? boolean Goes on with the item that was interrupted.

---@class tickwood.ScopeOptions: tickwood.CompositeOptions
---@field unmapped? "private"|"inherit"|"share" What becomes of the other keys.

---@alias tickwood.new.Action
---| fun(name: string?, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node
---| fun(fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node
---| {Create: fun(name: string?, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}
---| {Create: fun(fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}
---| {Create: fun(self: table, name: string?, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}
---| {Create: fun(self: table, fn: tickwood.ActionFn|tickwood.Hooks): tickwood.Node}

---@alias tickwood.new.Leaf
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

---@alias tickwood.new.Timer
---| fun(seconds: tickwood.Seconds): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds): tickwood.Node}

---@alias tickwood.new.Event
---| fun(event: string, key?: string): tickwood.Node
---| {Create: fun(event: string, key?: string): tickwood.Node}
---| {Create: fun(self: table, event: string, key?: string): tickwood.Node}

---@alias tickwood.new.Plain
---| fun(): tickwood.Node
---| {Create: fun(): tickwood.Node}
---| {Create: fun(self: table): tickwood.Node}

---@alias tickwood.new.Composite
---| fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node
---| fun(options: tickwood.CompositeOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(options: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.CompositeOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.CompositeOptions): tickwood.Node}

---@alias tickwood.new.Sequencer
---| fun(name?: string, options?: tickwood.SequencerOptions): tickwood.Node
---| fun(options: tickwood.SequencerOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.SequencerOptions): tickwood.Node}
---| {Create: fun(options: tickwood.SequencerOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.SequencerOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.SequencerOptions): tickwood.Node}

---@alias tickwood.new.Loop
---| fun(name?: string, options?: tickwood.LoopOptions): tickwood.Node
---| fun(options: tickwood.LoopOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.LoopOptions): tickwood.Node}
---| {Create: fun(options: tickwood.LoopOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.LoopOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.LoopOptions): tickwood.Node}

---@alias tickwood.new.Selector
---| fun(name?: string, options?: tickwood.SelectorOptions): tickwood.Node
---| fun(options: tickwood.SelectorOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.SelectorOptions): tickwood.Node}
---| {Create: fun(options: tickwood.SelectorOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.SelectorOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.SelectorOptions): tickwood.Node}

---@alias tickwood.new.Priority
---| fun(name?: string, options?: tickwood.PriorityOptions): tickwood.Node
---| fun(options: tickwood.PriorityOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.PriorityOptions): tickwood.Node}
---| {Create: fun(options: tickwood.PriorityOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.PriorityOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.PriorityOptions): tickwood.Node}

---@alias tickwood.new.Parallel
---| fun(name?: string, options?: tickwood.ParallelOptions): tickwood.Node
---| fun(options: tickwood.ParallelOptions): tickwood.Node
---| {Create: fun(name?: string, options?: tickwood.ParallelOptions): tickwood.Node}
---| {Create: fun(options: tickwood.ParallelOptions): tickwood.Node}
---| {Create: fun(self: table, name?: string, options?: tickwood.ParallelOptions): tickwood.Node}
---| {Create: fun(self: table, options: tickwood.ParallelOptions): tickwood.Node}

---@alias tickwood.new.Decorator
---| fun(test: tickwood.Test): tickwood.Node
---| {Create: fun(test: tickwood.Test): tickwood.Node}
---| {Create: fun(self: table, test: tickwood.Test): tickwood.Node}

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

---@alias tickwood.new.Cooldown
---| fun(seconds: tickwood.Seconds, options?: tickwood.CooldownOptions): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds, options?: tickwood.CooldownOptions): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds, options?: tickwood.CooldownOptions): tickwood.Node}

---@alias tickwood.new.Limiter
---| fun(n: tickwood.Number): tickwood.Node
---| {Create: fun(n: tickwood.Number): tickwood.Node}
---| {Create: fun(self: table, n: tickwood.Number): tickwood.Node}

---@alias tickwood.new.Service
---| fun(seconds: tickwood.Seconds, fn: tickwood.Callback): tickwood.Node
---| {Create: fun(seconds: tickwood.Seconds, fn: tickwood.Callback): tickwood.Node}
---| {Create: fun(self: table, seconds: tickwood.Seconds, fn: tickwood.Callback): tickwood.Node}

---@alias tickwood.new.Catch
---| fun(fn?: userdata|fun(actor: any, bb: tickwood.Blackboard, message: string)): tickwood.Node
---| {Create: fun(fn?: userdata|fun(actor: any, bb: tickwood.Blackboard, message: string)): tickwood.Node}
---| {Create: fun(self: table, fn?: userdata|fun(actor: any, bb: tickwood.Blackboard, message: string)): tickwood.Node}

---@alias tickwood.new.Scope
---| fun(mapping?: table<string, string>, options?: tickwood.ScopeOptions): tickwood.Node
---| {Create: fun(mapping?: table<string, string>, options?: tickwood.ScopeOptions): tickwood.Node}
---| {Create: fun(self: table, mapping?: table<string, string>, options?: tickwood.ScopeOptions): tickwood.Node}

---@alias tickwood.new.ForEach
---| fun(list_key: string, item_key: string, options?: tickwood.ForEachOptions): tickwood.Node
---| {Create: fun(list_key: string, item_key: string, options?: tickwood.ForEachOptions): tickwood.Node}
---| {Create: fun(self: table, list_key: string, item_key: string, options?: tickwood.ForEachOptions): tickwood.Node}

---@alias tickwood.new.Custom
---| fun(...: any): tickwood.Node
---| {Create: fun(...: any): tickwood.Node}
