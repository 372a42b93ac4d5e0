//! The names that HashLife gives to squares, and to the questions it asks about them.

/// A square that has been stored. Equal squares of one level have the same id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

impl Id {
    /// The empty square of every level.
    pub const EMPTY: Self = Self(0);
    /// Leaves and branches are each numbered below this. A branch and the answers that come with it
    /// take about 145 bytes, so that many fill 290 GiB.
    pub const LIMIT: usize = (1 << 31) - 64;
    /// Numbers that are multiples of this are never handed out, so that no word of a [`Key`] is 0.
    pub const RESERVED: usize = 1 << 28;

    pub fn branch(index: usize) -> Self {
        Self(2 * index as u32)
    }

    pub fn leaf(index: usize) -> Self {
        Self(2 * index as u32 + 1)
    }

    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn index(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_leaf(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// A square as its four quadrants: the northern pair and the southern, west in the low half of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Quad(pub [u64; 2]);

impl Quad {
    #[inline(always)]
    pub fn new([nw, ne, sw, se]: [Id; 4]) -> Self {
        let pair = |west: Id, east: Id| u64::from(west.0) | u64::from(east.0) << 32;
        Self([pair(nw, ne), pair(sw, se)])
    }

    #[inline(always)]
    pub fn ids(self) -> [Id; 4] {
        let [north, south] = self.0;
        [Id(north as u32), Id((north >> 32) as u32), Id(south as u32), Id((south >> 32) as u32)]
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    /// The nine squares of half the side that overlap within a square with these quadrants, in rows.
    #[inline(always)]
    pub fn overlapping([nw, ne, sw, se]: [Self; 4]) -> [Self; 9] {
        let pairs = |west: u64, east: u64| [west, west >> 32 | east << 32, east];
        let rows = [
            pairs(nw.0[0], ne.0[0]),
            pairs(nw.0[1], ne.0[1]),
            pairs(sw.0[0], se.0[0]),
            pairs(sw.0[1], se.0[1]),
        ];
        let at = |x: usize, y: usize| Self([rows[y][x], rows[y + 1][x]]);
        [at(0, 0), at(1, 0), at(2, 0), at(0, 1), at(1, 1), at(2, 1), at(0, 2), at(1, 2), at(2, 2)]
    }

    /// The square of half the side at the centre of a square with these quadrants.
    #[inline(always)]
    pub fn centre(quadrants: [Self; 4]) -> Self {
        Self::overlapping(quadrants)[4]
    }

    /// The four overlapping squares that three rows of three make.
    #[inline(always)]
    pub fn within(nine: &[Id; 9]) -> [Self; 4] {
        let at = |nw: usize| Self::new([nine[nw], nine[nw + 1], nine[nw + 3], nine[nw + 4]]);
        [at(0), at(1), at(3), at(4)]
    }
}

/// What is asked about a square: its id, or its future after some step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tag(u32);

impl Tag {
    const BITS: u32 = 10;
    /// The bits of a word that tags leave alone: the low 29 of each id.
    const LOW_ID_BITS: u64 = 0x1fff_ffff_1fff_ffff;

    /// The id of a branch.
    pub const BRANCH: Self = Self(0);
    /// The id of a leaf, which is filed under a hash of its cells.
    pub const LEAF: Self = Self(1);
    /// Which way a square drifts.
    pub const DRIFT: Self = Self(2);
    /// The centre after the longest step that a square's side allows.
    pub const FULL_STEP: Self = Self(3);
    /// The numbers that are handed out to shorter steps.
    pub const PARTIAL_STEPS: std::ops::Range<usize> = 4..Self::LAYERED as usize;
    const LAYERED: u32 = 1 << (Self::BITS - 1);

    pub const fn numbered(number: usize) -> Self {
        Self(number as u32)
    }

    /// Flips the high bits of four ids by this tag, or flips them back.
    #[inline(always)]
    fn flip(self, [north, south]: [u64; 2]) -> [u64; 2] {
        let spread = |five_bits: u32| {
            u64::from(five_bits & 7) << 29 | u64::from(five_bits >> 3) << 61 | 1 << 63
        };
        [north ^ spread(self.0 & 31), south ^ spread(self.0 >> 5)]
    }

    #[inline(always)]
    pub fn on(self, quad: Quad) -> Key {
        let words = self.flip(quad.0);
        Key { words, hash: self.hash_offset().wrapping_add(mix(words)), tag: self }
    }

    #[inline(always)]
    fn hash_offset(self) -> u32 {
        self.0 << (u32::BITS - Self::BITS)
    }

    /// The same step, asked of a square in two layers.
    #[inline(always)]
    pub fn layered(self) -> Self {
        Self(self.0 | Self::LAYERED)
    }

    /// Whether the answer is a square's own id. Any other can be forgotten and worked out again.
    #[inline(always)]
    pub fn is_identity(self) -> bool {
        self.0 <= Self::LEAF.0
    }

    pub fn is_plain_future(self) -> bool {
        (Self::FULL_STEP.0..Self::LAYERED).contains(&self.0)
    }

    pub fn is_partial_step(self) -> bool {
        self.0 % Self::LAYERED > Self::FULL_STEP.0
    }
}

/// A tag and a square, as the table files them.
///
/// Four ids can fill both words, which leaves no bits for the tag. So the tag flips their high bits,
/// and also moves the hash on by a multiple of 1/1024 of its range. In a small table the ids have no
/// high bits, so the words show the tag. In a large one, two keys with the same words lie thousands
/// of buckets apart, and the place shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Key {
    pub words: [u64; 2],
    pub hash: u32,
    pub tag: Tag,
}

impl Key {
    /// The key for a leaf's id. Two leaves may share it; see [`Key::next_attempt`].
    #[inline(always)]
    pub fn of_leaf(words: &[u64]) -> Self {
        let mut lanes: [u64; 2] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344];
        for (index, &[first, second]) in words.as_chunks().0.iter().enumerate() {
            let salt = 0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(index as u64 + 1);
            let [low, high] = wide_product(first ^ salt, second ^ salt.rotate_left(29));
            lanes = [lanes[1] ^ low, lanes[0].rotate_left(23) ^ high];
        }
        Self::of_leaf_hash(lanes)
    }

    #[inline(always)]
    fn of_leaf_hash(hash: [u64; 2]) -> Self {
        Tag::LEAF.on(Quad(hash.map(|word| word & Tag::LOW_ID_BITS)))
    }

    /// Where to file a leaf whose key another leaf has taken.
    pub fn next_attempt(self) -> Self {
        Self::of_leaf_hash([self.words[0].wrapping_add(1), self.words[1]])
    }

    /// The key that was filed as `words`. A large table must say where: as a hash that is a little
    /// past the key's own.
    #[inline(always)]
    pub fn filed_as(words: [u64; 2], place: Option<u32>) -> Self {
        let mixed = mix(words);
        let gather = |word: u64| (word >> 29 & 7 | (word >> 61 & 3) << 3) as u32;
        let tag = Tag(match place {
            Some(place) => place.wrapping_sub(mixed) >> (u32::BITS - Tag::BITS),
            None => gather(words[0]) | gather(words[1]) << 5,
        });
        Self { words, hash: tag.hash_offset().wrapping_add(mixed), tag }
    }

    #[inline(always)]
    pub fn quad(self) -> Quad {
        Quad(self.tag.flip(self.words))
    }
}

#[inline(always)]
fn mix([north, south]: [u64; 2]) -> u32 {
    let [low, high] = wide_product(north ^ 0x1e37_79b9_7f4a_7c15, south ^ 0x42b2_ae3d_27d4_eb4f);
    ((low ^ high).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

/// The low and high words of a product, for hashing. WebAssembly would call a function for the high
/// one, so there it goes without the carries from the low.
#[inline(always)]
fn wide_product(a: u64, b: u64) -> [u64; 2] {
    if cfg!(target_arch = "wasm32") {
        let ([a_low, a_high], [b_low, b_high]) =
            ([a << 32 >> 32, a >> 32], [b << 32 >> 32, b >> 32]);
        [a.wrapping_mul(b), a_high * b_high + ((a_high * b_low) >> 32) + ((a_low * b_high) >> 32)]
    } else {
        let product = u128::from(a) * u128::from(b);
        [product as u64, (product >> 64) as u64]
    }
}
