//! Every monster, and the habit by which it can be beaten.

use tiltyard_protocol::arena::feint::{Move, PlayedMove};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use crate::arena::feint::{Build, Duelist, STANCES, stance};

pub struct Foe {
    pub id: &'static str,
    pub name: &'static str,
    pub floor: u8,
    pub is_boss: bool,
    pub(super) health: i32,
    pub(super) blows: [i32; 3],
    /// The share of its turns, in percent, that are wild: it then plays any stance, and shows it first.
    wildness: u32,
    /// Its habit looks back so many turns. Until there are as many, it is wild.
    memory: usize,
    /// Shown until one of its kind has been beaten, and `rule` after that.
    pub(super) hint: &'static str,
    pub(super) rule: &'static str,
    /// One is shown before each turn, by the dice.
    pub tells: &'static [&'static str],
    pub(super) habit: fn(&Situation) -> Move,
    pub(super) traits: fn(&mut Build),
}

/// What a habit goes by. The view shows all of it.
pub(super) struct Situation<'a> {
    pub(super) foe: &'a Duelist,
    pub(super) history: &'a [[PlayedMove; 2]],
    /// A place in the foe's `tells`.
    pub(super) tell: usize,
}

impl Situation<'_> {
    fn cycle(&self, moves: &[Move]) -> Move {
        moves[self.history.len() % moves.len()]
    }

    /// The stances of the hero and the foe, so many turns ago. A Focus counts as a Strike.
    fn ago(&self, turns: usize) -> [Move; 2] {
        let deeds = self.history.iter().nth_back(turns - 1).copied().unwrap_or_default();
        let counted = |it: PlayedMove| it.chosen.map(stance).filter(|it| STANCES.contains(it));
        deeds.map(|it| counted(it).unwrap_or(Move::Strike))
    }

    /// Whether the hero, and the foe, did damage in the last turn.
    fn landed(&self) -> [bool; 2] {
        self.history.last().copied().unwrap_or_default().map(|it| it.damage > 0)
    }

    fn told(&self) -> Move {
        STANCES[self.tell % 3]
    }
}

/// The stance that this one beats.
fn prey(of: Move) -> Move {
    STANCES[STANCES.iter().position(|&it| it == of).map_or(0, |place| (place + 1) % 3)]
}

/// The stance that beats this one.
fn bane(of: Move) -> Move {
    prey(prey(of))
}

impl Foe {
    pub(super) fn named(id: &str) -> Option<&'static Self> {
        FOES.iter().find(|foe| foe.id == id)
    }

    /// The chance, in percent, that it is wild after so many turns.
    pub(super) fn wildness(&self, turns: usize, has_insight: bool) -> u32 {
        if turns < self.memory {
            100
        } else if has_insight {
            self.wildness * 9 / 10
        } else {
            self.wildness
        }
    }

    pub(super) fn build(&self) -> Build {
        let bare = Loadout::new(Class::Fighter, Weapon::None, Armor::None);
        let mut build = Build::of(bare).with_moves(&STANCES);
        (build.max_health, build.blows) = (self.health, self.blows);
        (build.growth, build.max_power) = (1, 2 + 2 * i32::from(self.floor));
        (self.traits)(&mut build);
        build
    }
}

const PLAIN: Foe = Foe {
    id: "",
    name: "",
    floor: 1,
    is_boss: false,
    health: 0,
    blows: [0; 3],
    wildness: 40,
    memory: 0,
    hint: "",
    rule: "",
    tells: &[],
    habit: |_| Move::Strike,
    traits: |_| {},
};

#[rustfmt::skip]
pub static FOES: [Foe; 18] = {
    use Move::*;
    [
        Foe {
            id: "rat", name: "Cellar Rat", health: 32, blows: [4, 2, 3], wildness: 15,
            hint: "It bites, and bites again, before it tries anything clever.",
            rule: "It plays Strike, Strike, Feint, over and over.",
            habit: |it| it.cycle(&[Strike, Strike, Feint]),
            ..PLAIN
        },
        Foe {
            id: "slime", name: "Copycat Slime", health: 34, blows: [3, 3, 3], wildness: 20, memory: 1,
            hint: "It wobbles into the shape of whatever you did last.",
            rule: "It copies your last move.",
            habit: |it| it.ago(1)[0],
            ..PLAIN
        },
        Foe {
            id: "skeleton", name: "Skeleton", health: 32, blows: [4, 2, 3], wildness: 20,
            hint: "It is bold until it is hurt, and then it hides behind its shield.",
            rule: "It plays Guard after you hurt it, and otherwise Strike.",
            habit: |it| if it.landed()[0] { Guard } else { Strike },
            ..PLAIN
        },
        Foe {
            id: "cutpurse", name: "Cutpurse", health: 32, blows: [3, 4, 2], wildness: 20,
            hint: "He cannot keep his hands still. Watch them.",
            rule: "The knife means Strike, the purse Feint, and the cloak Guard.",
            tells: &["He grips his knife.", "He eyes your purse.", "He draws his cloak about him."],
            habit: |it| it.told(),
            traits: |it| it.speed += 5,
            ..PLAIN
        },
        Foe {
            id: "gaoler", name: "The Gaoler", is_boss: true, health: 85, blows: [4, 3, 3], wildness: 25,
            hint: "He has walked the same round for years: a deep breath, and then the club.",
            rule: "He plays Focus, Strike, Guard, Feint, over and over.",
            habit: |it| it.cycle(&[Focus, Strike, Guard, Feint]),
            traits: |it| { it.learn(Focus); it.speed -= 5 },
            ..PLAIN
        },
        Foe {
            id: "rat_king", name: "The Rat King", is_boss: true, health: 80, blows: [4, 3, 3], wildness: 25,
            hint: "His court gives him away, and a cornered rat only bites.",
            rule: "A shriek means Strike, a scatter Feint, a huddle Guard. Under half, a huddle is Strike too.",
            tells: &["His court shrieks.", "His court scatters.", "His court huddles close."],
            habit: |it| if it.foe.is_weak() && it.told() == Guard { Strike } else { it.told() },
            ..PLAIN
        },

        Foe {
            id: "ghoul", name: "Ghoul", floor: 2, health: 90, blows: [8, 8, 8], memory: 1,
            hint: "It bears a grudge, and is always fighting the turn before.",
            rule: "It plays what would have beaten your last move.",
            habit: |it| bane(it.ago(1)[0]),
            ..PLAIN
        },
        Foe {
            id: "spider", name: "Tomb Spider", floor: 2, health: 85, blows: [8, 5, 8],
            hint: "It spins in a pattern of four, and its Feint is venomous.",
            rule: "It plays Feint, Feint, Guard, Strike, over and over. Its Feint makes you bleed.",
            habit: |it| it.cycle(&[Feint, Feint, Guard, Strike]),
            traits: |it| it.knacks.wounds[1] = 1,
            ..PLAIN
        },
        Foe {
            id: "hound", name: "Grave Hound", floor: 2, health: 88, blows: [9, 8, 7], memory: 1,
            hint: "It worries at what works, and otherwise circles, always the same way.",
            rule: "It repeats a move that landed. If not, it moves on: Strike, Feint, Guard.",
            habit: |it| if it.landed()[1] { it.ago(1)[1] } else { prey(it.ago(1)[1]) },
            traits: |it| it.speed += 5,
            ..PLAIN
        },
        Foe {
            id: "cultist", name: "Cultist", floor: 2, health: 90, blows: [8, 8, 8],
            hint: "He tells you what he will do, and waits for you to believe him.",
            rule: "He lies, and plays what beats your answer. So play the move that he names.",
            tells: &["\"I shall Strike.\"", "\"I shall Feint.\"", "\"I shall Guard.\""],
            habit: |it| prey(it.told()),
            ..PLAIN
        },
        Foe {
            id: "black_knight", name: "The Black Knight", floor: 2, is_boss: true, health: 230, blows: [11, 10, 11],
            hint: "He was drilled to do everything twice. Wound him, and he looks to you.",
            rule: "Two Strikes, two Guards, two Feints. Under half health, he copies your last move.",
            habit: |it| match it.foe.is_weak() {
                true => it.ago(1)[0],
                false => it.cycle(&[Strike, Strike, Guard, Guard, Feint, Feint]),
            },
            ..PLAIN
        },
        Foe {
            id: "bone_witch", name: "The Bone Witch", floor: 2, is_boss: true, health: 230, blows: [9, 10, 10], memory: 1,
            hint: "Her rhyme has three lines. Hurt her badly, and she says it backwards.",
            rule: "She goes round Strike, Feint, Guard, and under half health the other way.",
            habit: |it| match if it.foe.is_weak() { bane(it.ago(1)[1]) } else { prey(it.ago(1)[1]) } {
                Strike if it.foe.moves().any(|known| known == Fireball) => Fireball,
                plain => plain,
            },
            traits: |it| { it.learn(Fireball); it.max_spell_points = 12 },
            ..PLAIN
        },

        Foe {
            id: "golem", name: "Slag Golem", floor: 3, health: 230, blows: [17, 17, 17], wildness: 50,
            hint: "It has no cunning. It swings whatever weighs the most.",
            rule: "It plays the move with the most power, and of equals the first.",
            habit: |it| it.foe.biggest(),
            traits: |it| { it.speed -= 5; it.growth = 2 },
            ..PLAIN
        },
        Foe {
            id: "imp", name: "Imp", floor: 3, health: 230, blows: [16, 17, 16], wildness: 50, memory: 2,
            hint: "It mocks your every move, but is slow to think of the joke.",
            rule: "It copies the move that you made two turns ago.",
            habit: |it| it.ago(2)[0],
            traits: |it| it.speed += 5,
            ..PLAIN
        },
        Foe {
            id: "minotaur", name: "Minotaur", floor: 3, health: 260, blows: [19, 15, 15], wildness: 50,
            hint: "Its noise is all show. It is when it falls silent that it charges.",
            rule: "Silence means Strike, a bellow Feint, and a stamp Guard.",
            tells: &["It falls silent.", "It bellows.", "It stamps the ground."],
            habit: |it| it.told(),
            traits: |it| it.knacks.rage = 4,
            ..PLAIN
        },
        Foe {
            id: "wraith", name: "Wraith", floor: 3, health: 225, blows: [17, 17, 17], wildness: 50, memory: 1,
            hint: "It drifts to wherever neither of you has just been.",
            rule: "It plays the move that neither of you just made, or the same if you both did.",
            habit: |it| {
                let [hero, own] = it.ago(1);
                if hero == own { own } else if hero == prey(own) { bane(own) } else { prey(own) }
            },
            traits: |it| it.knacks.wards = [4; 3],
            ..PLAIN
        },
        Foe {
            id: "dragon_mother", name: "The Dragon Mother", floor: 3, is_boss: true, health: 850, blows: [23, 21, 21], wildness: 50,
            hint: "Her body speaks before she moves. When she is badly hurt, it lies.",
            rule: "Throat means Strike, tail Feint, wings Guard. Under half health: Feint, Guard, Strike.",
            tells: &["Her throat glows.", "Her tail twitches.", "She folds her wings."],
            habit: |it| if it.foe.is_weak() { prey(it.told()) } else { it.told() },
            ..PLAIN
        },
        Foe {
            id: "hollow_king", name: "The Hollow King", floor: 3, is_boss: true, health: 820, blows: [22, 20, 22], wildness: 50,
            hint: "He keeps a ceremony of five steps. Crack his armor, and only spite is left.",
            rule: "Guard, Guard, Strike, Feint, Strike. Under half health, what beats your last move.",
            habit: |it| match it.foe.is_weak() {
                true => bane(it.ago(1)[0]),
                false => it.cycle(&[Guard, Guard, Strike, Feint, Strike]),
            },
            ..PLAIN
        },
    ]
};
