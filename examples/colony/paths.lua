-- A pathfinder that, like one on another thread, answers some frames after it is asked.
--
-- An order is a field of the person, so it is saved with them. After a load, Async asks for the
-- delivery again, and the path comes in the frame in which it would have come.
local Paths = {}
Paths.__index = Paths

function Paths.new(game)
  return setmetatable({ game = game, waiting = {} }, Paths)
end

function Paths:order(person, goal)
  local frames = 2 + math.floor(person:distance(goal) / 6)
  person.order = { x = goal.x, y = goal.y, due = self.game.frame + frames }
end

local function answer(person, done)
  done(true, person.village:route(person, person.order))
end

-- Calls `done` when the person's order is ready. Returns a function that cancels that.
function Paths:deliver(person, done)
  if person.order.due <= self.game.frame then
    return answer(person, done)
  end
  self.waiting[person] = done
  return function()
    self.waiting[person] = nil
  end
end

function Paths:update()
  for person, done in pairs(self.waiting) do
    if person.order.due <= self.game.frame then
      self.waiting[person] = nil
      answer(person, done)
    end
  end
end

return Paths
