-- Runs unsaved text in the real engine, on an agent that is no part of the game.
local Documents = require("tickwood.editor.documents")
local check = require("tickwood.editor.check")
local core = require("tickwood.core")
local entries = require("tickwood.editor.entries")
local explain = require("tickwood.inspect.explain")
local files = require("tickwood.files")
local history = require("tickwood.inspect.history")
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local outline = require("tickwood.inspect.outline")
local stubs = require("tickwood.editor.stubs")
local values = require("tickwood.files.values")

---@class tickwood.editor.Tryout
---@field key string
---@field document tickwood.editor.Document
---@field tree? string The named tree that is tried, if not the file's own.
---@field text string
---@field agent any
---@field answers table<string, string>
---@field settings table<string, string> The keys that the user has set, which outlast a reset.
---@field roles table<string, tickwood.editor.Role>
---@field methods table<string, boolean> Those of the actor that are stubs.
---@field data table
---@field paired? table The program that `numbers` are of, which changes with a Subtree's tree.
---@field numbers table<string, integer[]>
---@field ticks integer
---@field last? tickwood.HistoryTick
---@field fault? string What the last tick raised.
local Tryout = {}
Tryout.__index = Tryout

local OWN = "its own function"
local RECORDS_A_NODE, LEAST_RECORDS, MOST_RECORDS = 16, 4096, 2 ^ 20

---@param key string
---@param document tickwood.editor.Document
---@return tickwood.editor.Tryout
function Tryout.new(key, document)
  return setmetatable(
    { key = key, document = document, answers = {}, settings = {}, ticks = 0 },
    Tryout
  )
end

-- A game's leaves would act on the game, so they are called only if it gave an actor for that.
function Tryout:own_leaves()
  return self.document.actor and self.document.leaves or {}
end

function Tryout:answer_of(name)
  return self.answers[name]
    or self:own_leaves()[name] and OWN
    or stubs.ANSWERS[self.roles[name] or "effect"][1]
end

function Tryout:build(text, tree)
  local document = self.document
  local data, problem = entries.parse(document.name, text)
  if not data then
    error(problem or "this is not a tree file", 0)
  end
  local roles, leaves = {}, setmetatable({}, { __index = self:own_leaves() })
  stubs.gather(roles, data)
  for _, included in ipairs(Documents.includes(document, data)) do
    stubs.gather(roles, included.data)
  end
  for name, role in pairs(roles) do
    -- An answer does not fit a leaf that has come to play another role.
    if self.roles and self.roles[name] and self.roles[name] ~= role then
      self.answers[name] = nil
    end
    if (self.answers[name] or leaves[name] and OWN) ~= OWN then
      leaves[name] = stubs.make(role, function()
        return self:answer_of(name)
      end)
    end
  end
  local options = check.options(document, { stub = true })
  options.tree = not tree and options.tree or nil
  local content = tree and check.running(data, { tree }) or text
  local node = files.Read(document.path, content, leaves, options, check.reader(document, text))
  return node, data, roles
end

function Tryout:spawn(node)
  local actor, blackboard = {}, nil
  if self.document.actor then
    actor, blackboard = self.document.actor()
  end
  self.agent = node:Spawn(actor, {
    seed = 1,
    blackboard = blackboard,
    on_error = function(_, message)
      self.fault = tostring(message):gsub("\nstack traceback:.*", "")
    end,
  })
  self.ticks, self.fault, self.methods = 0, nil, {}
  for _, key in ipairs(values.keys(self.settings)) do
    -- The tree may no longer declare it.
    pcall(self.set, self, key, self.settings[key])
  end
end

-- An actor that lacks a method gets a stub for it, and one that has it needs none.
function Tryout:stub_methods()
  local actor = self.agent.actor
  for name in pairs(self.roles) do
    local method = name:match("^" .. stubs.METHOD .. "(.*)")
    if method and type(actor) == "table" and (self.methods[name] or actor[method] == nil) then
      self.methods[name] = true
      actor[method] = stubs.action(function()
        return self:answer_of(name)
      end)
    elseif method then
      self.roles[name] = nil
    end
  end
end

function Tryout:is_alive()
  return (pcall(core.program, self.agent))
end

---After an edit the agent carries on, as the game's would. Raises if the text does not load.
---@param text string
---@param tree? string
---@param afresh? boolean
function Tryout:load(text, tree, afresh)
  local node, data, roles = self:build(text, tree)
  if afresh or tree ~= self.tree or not self:is_alive() then
    self:close()
    self:spawn(node)
  else
    self.agent:Reload(node)
  end
  local program = core.program(self.agent)
  self.text, self.tree, self.roles, self.last = text, tree, roles, nil
  self:stub_methods()
  self.data, self.paired = data, nil
  local wanted = RECORDS_A_NODE * #core.outline(program)
  self.agent:Trace({
    capacity = math.floor(math.min(math.max(wanted, LEAST_RECORDS), MOST_RECORDS)),
  })
end

---@param dt number
function Tryout:step(dt)
  self.ticks, self.fault = self.ticks + 1, nil
  self.agent:Tick(dt)
  if self:is_alive() then
    local tick = table.remove(history.ticks(self.agent))
    self.last = tick and history.summarise(tick, outline.shared(self.agent))
  end
end

---@param key string With "actor." before it, a field of the actor.
---@param text string A literal.
function Tryout:set(key, text)
  local value, field = literal.parse(text), key:match("^actor%.(.+)")
  if field and type(self.agent.actor) == "table" then
    self.agent.actor[field] = value
  else
    self.agent.blackboard:Set(key, value)
  end
  self.settings[key] = text
end

---@param event string
---@param text string Its payload as a literal; may be empty.
function Tryout:send(event, text)
  self.agent:Send(event, literal.parse(text:find("%S") and text or "nil"))
end

---@param name string
---@param answer string
function Tryout:answer(name, answer)
  local was_own = self.roles[name] and self:answer_of(name) == OWN
  if stubs.TYPED[self.roles[name]] and answer ~= OWN then
    literal.parse(answer)
  end
  self.answers[name] = answer
  if was_own ~= (answer == OWN) then
    self:load(self.text, self.tree)
  end
end

function Tryout:looks()
  local program = core.program(self.agent)
  if program ~= self.paired then
    local tree = self.tree or self.document.options.tree
    self.paired, self.numbers = program, entries.numbers(self.data, tree, program)
  end
  local seen, looks, shown = {}, {}, {}
  for order, node in ipairs(self.last and self.last.nodes or {}) do
    seen[node.node] = { status = node.halted and "halted" or node.status, order = order }
  end
  for pointer, numbers in pairs(self.numbers) do
    -- Of a named tree's uses, the one that runs, or else one that was visited.
    for _, number in ipairs(numbers) do
      local status = core.status(self.agent, number)
      local look = seen[number] or { status = status, stale = status ~= "running" }
      if
        not looks[pointer]
        or look.status == "running"
        or looks[pointer].stale and not look.stale
      then
        looks[pointer], shown[pointer] = look, number
      end
    end
  end
  return looks, shown
end

function Tryout:keys()
  local keys, board, actor = {}, self.agent.blackboard, self.agent.actor
  for _, key in ipairs(board:Keys()) do
    keys[key] = literal.show(board:Get(key))
  end
  for field, value in next, type(actor) == "table" and actor or {} do
    if type(field) == "string" and type(value) ~= "function" then
      keys["actor." .. field] = literal.show(value)
    end
  end
  return keys
end

---@param pointer? string The node to explain.
---@return table
function Tryout:view(pointer)
  if not self:is_alive() then
    error("a leaf destroyed the agent; press Reset", 0)
  end
  local agent, rows = self.agent, json.array()
  for index, name in ipairs(values.keys(self.roles)) do
    local role = self.roles[name]
    local own = self:own_leaves()[name] and OWN or nil
    rows[index] = {
      name = name,
      typed = stubs.TYPED[role],
      answer = self:answer_of(name),
      answers = stubs.ANSWERS[role],
      own = own,
    }
  end
  local looks, shown = self:looks()
  local number = shown[pointer]
  return {
    ticks = self.ticks,
    time = agent:Time(),
    status = agent:Status(),
    fault = self.fault,
    looks = looks,
    keys = self:keys(),
    stubs = rows,
    explanation = number and explain.explain(outline.shared(agent), history.ticks(agent), number),
  }
end

function Tryout:close()
  if self:is_alive() then
    self.agent:Destroy()
  end
end

return Tryout
