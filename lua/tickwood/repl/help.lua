-- help(), which prints entries of the node reference, and the declarations of other functions.
local bt = require("tickwood")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local printable = require("tickwood.base.printable")
local script = require("tickwood.cli.script")
local suggest = require("tickwood.base.suggest")

local INTRODUCTION = [[
Type Lua. The constructors need no `bt.`, and `_` is the last value.

  tree = Sequencer("lunch"):Add(Check("yen >= 500"), Wait(2))
  agent = tree:Spawn(nil, { blackboard = { yen = 300 } }):Trace(true)
  agent:Tick()
  agent                  draws it, as tree and agent.blackboard do
  agent:Explain()        says why
  help(Selector)         or help("When"), prints a reference entry
  help(World)            or help("Tick"), declares a function or method
  help(agent)            or a world or a blackboard, lists its members
  help("interval")       declares an option

Tab completes, Ctrl-R searches the history, and Ctrl-C stops what runs.]]

local FOLDER = debug.getinfo(1, "S").source:match("^@(.*)repl[/\\]help%.lua$") or ""
local DECLARED_IN = {
  "types/module.lua",
  "tree/node.lua",
  "types/modifiers.lua",
  "types/objects.lua",
  "types/constructors.lua",
  "run/spawn.lua",
  "run/saves.lua",
  "files/init.lua",
  "inspect/draw/init.lua",
  "inspect/lint/init.lua",
}
local CLASSES = { agent = "Agent", world = "World", blackboard = "Blackboard" }
local OWNERS =
  { bt = "bt.", Node = "node:", Agent = "agent:", Blackboard = "bb:", World = "world:" }

-- It is installed beside the module; in a checkout it is under docs/.
local function reference()
  local text = script.contents(FOLDER .. "nodes.md")
    or script.contents(FOLDER .. "../../docs/nodes.md")
  return text or error("the reference is not installed; read docs/nodes.md in the source", 0)
end

local function entries()
  local by_name, lines, in_code = {}, nil, false
  for line in reference():gmatch("([^\r\n]*)\r?\n") do
    if line:find("^```") then
      in_code = not in_code
    elseif not in_code and line:find("^##?#? ") then
      lines = line:find("^### ") and { line:sub(5) } or nil
      for name in (lines and lines[1] or ""):gmatch("%u%w*") do
        by_name[name] = by_name[name] or lines
      end
    elseif lines then
      lines[#lines + 1] = in_code and line ~= "" and "    " .. line or line
    end
  end
  return by_name
end

local function note(lists, name, text)
  lists[name] = lists[name] or {}
  table.insert(lists[name], text)
end

-- What editors are told of each function, method, field and option, by name; an agent and a world
-- share some. Also a line for each member, by class.
local function declarations()
  local by_name, by_class, comment, class = {}, {}, {}, ""
  for _, file in ipairs(DECLARED_IN) do
    for line in (script.contents(FOLDER .. file) or ""):gmatch("([^\r\n]*)\r?\n") do
      local owner, name, parameters = line:match("^function (%w+)[.:](%u%w*)(%b())")
      local field, meaning = line:match("^%-%-%-@field (%l[%w_]*)%?? (.*)")
      class = line:match("^%-%-%-@class tickwood%.?(%w*)") or class
      if OWNERS[owner] then
        -- A last `...` after others is only there to refuse extra arguments.
        local call = OWNERS[owner] .. name .. parameters:gsub(", %.%.%.", "")
        local summary = comment[1] and comment[1]:match("^\n  (%u.*)") or ""
        note(by_name, name, call .. table.concat(comment))
        note(by_class, owner, ("%-32s %s"):format(call, summary))
      elseif field and (OWNERS[class] or class:find("Options$") or class == "Budget") then
        local member = OWNERS[class] and OWNERS[class]:gsub(":", ".") .. field
        note(by_name, field, ("%s\n  %s"):format(member or field .. ", in " .. class, meaning))
        note(by_class, class, ("%-32s %s"):format(member or field, meaning))
      end
      local text = line:match("^%-%-%-(.*)")
      if text then
        comment[#comment + 1] = "\n  " .. text:gsub("^@param ", ""):gsub("^@return", "returns")
      else
        comment = {}
      end
    end
  end
  return by_name, by_class
end

local function name_of(subject)
  if type(subject) == "string" then
    return subject:match("[%w_]*$")
  elseif CLASSES[core.type(subject)] then
    return core.type(subject)
  elseif description.is_node(subject) then
    return subject.type or subject.kind
  end
  for _, scope in ipairs({ bt, require("tickwood.tree.node").methods }) do
    for name, value in pairs(scope) do
      if rawequal(value, subject) then
        return name
      end
    end
  end
  return printable.value(subject, 0)
end

---@param ... any A constructor, a node, an agent, a world, a blackboard, or a name.
return function(...)
  if select("#", ...) == 0 then
    print(INTRODUCTION)
    return
  elseif ... == nil then
    error('help was given nil; put the name in quotes, as in help("When")', 0)
  end
  local by_name, name = entries(), name_of(...)
  local declared, members = declarations()
  local lines = by_name[kinds.aliases[name] or name] or members[CLASSES[name]] or declared[name]
  if not lines then
    local hint = suggest.hint(name, by_name)
    hint = hint ~= "" and hint or suggest.hint(name, declared)
    local all = "; the entries are " .. table.concat(suggest.names(by_name), ", ")
    error(('there is no entry for "%s"%s'):format(name, hint ~= "" and hint or all), 0)
  end
  print((table.concat(lines, "\n"):gsub("%s+$", "")))
end
