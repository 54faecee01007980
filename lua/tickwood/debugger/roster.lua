-- Numbers and names the agents.
local core = require("tickwood.core")
local crowd = require("tickwood.debugger.crowd")
local outline = require("tickwood.inspect.outline")
local printable = require("tickwood.base.printable")

---@class tickwood.debugger.Roster
---@field subject any
---@field numbers table<any, integer> In the order that agents were first seen.
---@field named table<integer, any> The agents that a page may ask for, by number.
---@field titles table<table, string> By program.
---@field issued integer
local Roster = {}
Roster.__index = Roster

---@param subject any
---@return tickwood.debugger.Roster
function Roster.new(subject)
  return setmetatable({
    subject = subject,
    numbers = setmetatable({}, { __mode = "k" }),
    named = setmetatable({}, { __mode = "v" }),
    titles = setmetatable({}, { __mode = "k" }),
    issued = 0,
  }, Roster)
end

---@param agent any
---@return integer
function Roster:number(agent)
  if not self.numbers[agent] then
    self.issued = self.issued + 1
    self.numbers[agent] = self.issued
  end
  return self.numbers[agent]
end

-- Unnamed decorators at the top, such as those that an import adds, do not tell trees apart.
local function title(root)
  local node = root
  while not node.name and #node.children == 1 do
    node = node.children[1]
  end
  return outline.describe(node.name and node or root).label
end

---@param agent any
---@return string name, string tree
function Roster:names(agent)
  local program, actor = core.own_program(agent), agent.actor
  self.titles[program] = self.titles[program] or title(program.root)
  local name = agent.name or type(actor) == "table" and rawget(actor, "name") or actor
  name = type(name) == "string" and printable.line(name) or "agent " .. self:number(agent)
  return name, self.titles[program]
end

---Also lets a page ask for the agent by that number.
---@param agent any
---@return integer number, string name, string tree
function Roster:identify(agent)
  local number = self:number(agent)
  self.named[number] = agent
  return number, self:names(agent)
end

---@param number number
---@return any
function Roster:find(number)
  local agent = self.named[number]
  return crowd.is_alive(agent) and agent or error("that agent is gone", 0)
end

return Roster
