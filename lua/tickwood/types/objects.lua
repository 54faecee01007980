---@meta
-- For editors only, and never loaded: the objects that are made in C.

---@class tickwood.TraceOptions
---@field capacity? integer How many records to keep.
---@field profile? boolean Also count each node's calls and time.

---@class tickwood.Budget
---@field max_agents? integer
---@field max_seconds? number By the wall clock.

---One run of a tree, with its own clock, generator and blackboard.
---@class tickwood.Agent
---@field actor any
---@field blackboard tickwood.Blackboard
---@field name? string
local Agent = {}

---Adds `dt` to the clock and ticks. Without an argument, `dt` is 1.
---@param dt? number
---@return tickwood.Status
function Agent:Tick(dt) end

---The latest status of the root, or of the node with this name or path.
---@param name? string
---@return tickwood.Status
function Agent:Status(name) end

---The names of the running leaves; or their paths, which Status and Explain accept.
---@param options? { paths?: boolean }
---@return string[]
function Agent:Running(options) end

---False after Destroy.
---@return boolean
function Agent:Alive() end

---Sets the seconds between its turns in its world; 0 is every frame. No time is lost.
---@param seconds number
function Agent:SetInterval(seconds) end

---The seconds between its turns in its world; 0 is every frame.
---@return number
function Agent:Interval() end

---Gives it a turn in its world's next frame, whatever its interval.
function Agent:Wake() end

---Stops whatever is running: at once, or `gently`, as the tree would.
---@param options? {gently: boolean?}
function Agent:Halt(options) end

---Halts, and clears cooldowns, limits, marks and statuses. Keeps the blackboard.
function Agent:Reset() end

---Until Resume, ticks do nothing and the clock stands still.
function Agent:Pause() end

---Ends a pause.
function Agent:Resume() end

---Whether it is paused, by the game or by the debugger.
---@return boolean
function Agent:Paused() end

---Makes an event visible throughout the next tick.
---@param event string
---@param payload? any
function Agent:Send(event, payload) end

---The sum of its `dt`s.
---@return number
function Agent:Time() end

---Draws from its own generator, as `math.random` does.
---@param m? integer
---@param n? integer
---@return number
function Agent:Random(m, n) end

---Moves to another tree. Nodes that are found again keep their state, and the rest are halted.
---@param node tickwood.Node
function Agent:Reload(node) end

---Its running state, timers, generator, pending events and blackboard.
---@param codec? tickwood.Codec
---@param options? tickwood.SaveOptions
---@return string
---@overload fun(self: tickwood.Agent, options: tickwood.SaveOptions): string
function Agent:Save(codec, options) end

---Halts, and takes on the state in a save.
---@param text string
---@param codec? tickwood.Codec
function Agent:Restore(text, codec) end

---Starts or stops recording its recent ticks.
---@param on? boolean|tickwood.TraceOptions
---@return tickwood.Agent
function Agent:Trace(on) end

---The recorded ticks.
---@return tickwood.HistoryTick[]
function Agent:History() end

---Says in words why a node did or did not run.
---@param name? string
---@return string
function Agent:Explain(name) end

---Draws its tree with the statuses.
---@param options? tickwood.DrawOptions
---@return string
function Agent:Draw(options) end

---Halts and releases it. Later use is an error, but a second Destroy is not.
function Agent:Destroy() end

---Named values. Reads fall back on its parents, and writes stay local.
---@class tickwood.Blackboard
---@field [string] any
local Blackboard = {}

---@param key string
---@param default? any
---@return any
function Blackboard:Get(key, default) end

---@param key string
---@param value any nil uncovers the parent's value
function Blackboard:Set(key, value) end

---@param key string
---@return boolean
function Blackboard:Has(key) end

---Its keys, sorted.
---@return string[]
function Blackboard:Keys() end

---@return fun(): string, any
function Blackboard:Pairs() end

---@return tickwood.Blackboard?
function Blackboard:Parent() end

---@param parent tickwood.Blackboard?
function Blackboard:SetParent(parent) end

---Calls `fn` straight after each change of the key, also an inherited one.
---@param key string
---@param fn fun(new: any, old: any)
---@return fun() cancel
function Blackboard:Watch(key, fn) end

---Draws its values.
---@param options? tickwood.DrawOptions
---@return string
function Blackboard:Draw(options) end

---A crowd of agents that is ticked in one call.
---@class tickwood.World
---@field blackboard tickwood.Blackboard every agent's parent
local World = {}

---Makes an agent that is ticked from the next frame on, until it is destroyed.
---@param node tickwood.Node
---@param actor? any
---@param options? tickwood.WorldSpawnOptions
---@return tickwood.Agent
function World:Spawn(node, actor, options) end

---Ticks the agents in spawn order. With a budget, it goes on next time where it stopped.
---@param dt? number
---@param budget? tickwood.Budget
function World:Tick(dt, budget) end

---Sends an event to every agent.
---@param event string
---@param payload? any
function World:Send(event, payload) end

---@return tickwood.Agent[]
function World:Agents() end

---@return integer
function World:Count() end

---Watches every agent for `Problems`, without tracing it; or with false ends that.
---@param options? tickwood.MonitorOptions|boolean
---@return tickwood.World
function World:Monitor(options) end

---The agents that raise errors, are stuck or dither, worst first. It needs `Monitor`.
---@return tickwood.Problem[]
function World:Problems() end

---For each running leaf's path, how many agents are in it.
---@return table<string, integer>
function World:Census() end

---Reloads the agents that were spawned from `old` or reloaded to it.
---@param old tickwood.Node
---@param new tickwood.Node
---@return integer count how many
function World:Reload(old, new) end

---Its agents, every blackboard above them, and its clock.
---@param codec? tickwood.Codec
---@param options? tickwood.SaveOptions
---@return string
---@overload fun(self: tickwood.World, options: tickwood.SaveOptions): string
function World:Save(codec, options) end

---Gives the saved state to agents that were spawned again, matched by name, else by order.
---@param text string
---@param codec? tickwood.Codec
---@param options? tickwood.RestoreOptions with `spawn`, the world is left with just the save's agents
---@overload fun(self: tickwood.World, text: string, options: tickwood.RestoreOptions)
function World:Restore(text, codec, options) end

---Until Resume, ticks do nothing and time stands still.
function World:Pause() end

---Ends a pause.
function World:Resume() end

---Whether it is paused, by the game or by the debugger.
---@return boolean
function World:Paused() end

---Destroys its agents and releases it.
function World:Destroy() end
